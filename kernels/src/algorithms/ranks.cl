// The places of a few thousand entries in their order, each by counting those that go before it.
// That takes the square of their number, but no group needs anything of another.
//
// Expects: RANKED, the entries of one group, whose work-items share out the others; RANKS_STAGED.

#define STAGED_ENTRIES (GROUP * RANKS_STAGED)

// In the outermost scope of a kernel.
#define OPEN_RANKS(Type)                                                                           \
  local Type staged_entries[STAGED_ENTRIES];                                                       \
  local uint ranks[RANKED]

// Gives work-item `t` below RANKED, in `ranks[t]`, the number of the `len` entries for which
// IS_BEFORE holds of `other` and its own. ENTRY is an expression of `index`. The whole group runs
// it.
#define COUNT_RANKS(Type, len, index, ENTRY, other, IS_BEFORE)                                     \
  uint counted = 0;                                                                                \
  if (get_local_id(0) < RANKED)                                                                    \
    ranks[get_local_id(0)] = 0;                                                                    \
  for (uint start = 0; start < (len); start += STAGED_ENTRIES) {                                   \
    const uint count = min((uint)(len)-start, (uint)STAGED_ENTRIES);                               \
    UNROLL for (uint k = 0; k < RANKS_STAGED; k++) {                                               \
      const uint place = k * GROUP + get_local_id(0), index = start + min(place, count - 1);       \
      staged_entries[place] = ENTRY;                                                               \
    }                                                                                              \
    SYNC();                                                                                        \
    UNROLL_PARTLY for (uint k = get_local_id(0) / RANKED; k < count; k += GROUP / RANKED) {        \
      const Type other = staged_entries[k];                                                        \
      counted += IS_BEFORE;                                                                        \
    }                                                                                              \
    SYNC();                                                                                        \
  }                                                                                                \
  atomic_add(ranks + get_local_id(0) % RANKED, counted);                                           \
  SYNC()
