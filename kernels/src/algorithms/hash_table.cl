// What the two kinds of table in local memory have in common.
//
// Expects: hash_list.cl; SLOTS, below 2^16, and PLACES.
//
// Each kind has TableStorage, with the number `used` of its groups, and these, which the whole
// work-group calls:
//   clear_table(table)                      a barrier must follow
//   add_run(env, table, keys, values, kept) adds the rows of a run that have their bit set
//   settle_table(env, table)                after the last run, if `is_first`
//   vote(table, bits)                       the OR over those that must call `add_run` together
// After a barrier, `group_at(env, table, place, &pair)` gives the group at each place below PLACES,
// if there is one.

// Reads a word that other work-items change with atomics.
#ifdef CLKIT_QUIRK_INTERPRETS_KERNELS
#define peek32(place) atomic_or(place, 0u)
#define peek64(place) atom_add(place, 0ul)
#else
#define peek32(place) (*(volatile local uint *)(place))
#define peek64(place) (*(volatile local ulong *)(place))
#endif

// A key's probes are the states of a generator that its hash starts. The hash's own high bits are
// not used, since all keys of a part share them.
INLINE uint next_probe(uint probe) { return probe * 0x2C9277B5u + 0xAC564B05u; }
INLINE uint slot_of(uint probe) { return mul_hi(probe, SLOTS); }

#define TABLE_MEMBERS                                                                              \
  local TableStorage *storage;                                                                     \
  List list;                                                                                       \
  ulong seed;                                                                                      \
  uint limit;    /* It takes no new key once it has so many. */                                    \
  bool is_first; /* Whether it takes the items of a chunk, which may have very few keys. */        \
  uint spills;
