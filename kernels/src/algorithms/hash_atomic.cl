// A table whose keys and totals are single words, which atomics change.
//
// Expects: hash_table.cl; ATOMIC, if this kind is used. Then Code, of CODE_BITS, which `code_of` and
// `key_of` make of a key and back; WIDE_TOTALS; TAKES_MAXIMA, and FLIP, the bits to invert so that
// the wanted value is the greatest unsigned one.

#if ATOMIC

// Nearly all keys are found within so many probes, which take no branch.
#define QUICK_PROBES 3
#define MOST_PROBES 48

typedef struct {
  Code codes[SLOTS];
  uint totals[1 + WIDE_TOTALS][SLOTS];
  uint used;
} TableStorage;

typedef struct {
  TABLE_MEMBERS
} Table;

#define peek_code PASTE(peek, CODE_BITS)
#if CODE_BITS == 32
#define exchange_code atomic_cmpxchg
#else
#define exchange_code atom_cmpxchg
#endif

// The code of a slot without a key, which differs from call to call. A key that has it is spilled.
INLINE Code vacancy(const Table *table) { return table->seed | (Code)1 << (CODE_BITS - 1); }

// It also brings the lanes of a warp back together, which they do not do after a loop of atomics.
INLINE uint vote(Table *table, uint bit) {
#if CLKIT_PTX
  return clkit_sub_group_ballot32(ZERO_OF(clkit_sub_group), bit) != 0;
#else
  return bit;
#endif
}

INLINE void clear_table(Table *table) {
  for (uint slot = get_local_id(0); slot < SLOTS; slot += GROUP) {
    table->storage->codes[slot] = vacancy(table);
    table->storage->totals[0][slot] = table->storage->totals[WIDE_TOTALS][slot] = 0;
  }
  if (get_local_id(0) == 0)
    table->storage->used = 0;
}

INLINE void add_at(local TableStorage *storage, uint slot, Value value) {
#if TAKES_MAXIMA
  atomic_max(&storage->totals[0][slot], (uint)value ^ FLIP);
#elif WIDE_TOTALS
  // Whoever makes the low word wrap carries the one.
  const uint low = value, before = atomic_add(&storage->totals[0][slot], low);
  const uint high = ((ulong)value + before) >> 32;
  if (high != 0)
    atomic_add(&storage->totals[1][slot], high);
#else
  atomic_add(&storage->totals[0][slot], (uint)value);
#endif
}

// The key's slot, which it claims if need be, or SLOTS if it gets none.
INLINE uint claim_slot(const Table *table, Code code, uint probe) {
  local TableStorage *storage = table->storage;
  NO_UNROLL for (uint tries = 0; tries < MOST_PROBES && code != vacancy(table); tries++) {
    probe = next_probe(probe);
    const uint slot = slot_of(probe);
    Code found = peek_code(storage->codes + slot);
    if (found == vacancy(table)) {
      if (peek32(&storage->used) >= table->limit)
        break;
      found = exchange_code(storage->codes + slot, found, code);
      if (found == vacancy(table))
        atomic_inc(&storage->used);
    }
    if (found == code || found == vacancy(table))
      return slot;
  }
  return SLOTS;
}

INLINE void add_run(Env *env, Table *table, const Key keys[RUN], Value values[RUN], uint kept) {
  Code codes[RUN], found[RUN];
  uint hashes[RUN], probes[RUN], slots[RUN], missed = 0;
  FOR_RUN(j) {
    codes[j] = code_of(env, keys[j], 0);
    probes[j] = hashes[j] = hash_of(env, keys[j], table->seed);
  }
  UNROLL for (uint tries = 0; tries < QUICK_PROBES; tries++) {
    FOR_RUN(j)
      if (tries == 0 || found[j] != codes[j]) {
        probes[j] = next_probe(probes[j]);
        slots[j] = slot_of(probes[j]);
        found[j] = peek_code(table->storage->codes + slots[j]);
      }
  }
  FOR_RUN(j)
    missed |= (uint)(found[j] != codes[j] || codes[j] == vacancy(table)) << j;
  missed &= kept;
  if (vote(table, missed)) {
    FOR_RUN(j) {
      if (HAS_BIT(missed, j) && (slots[j] = claim_slot(table, codes[j], hashes[j])) == SLOTS) {
        spill(table->list, &table->spills, keys[j], values[j]);
        kept ^= 1u << j;
      }
      vote(table, 0);
    }
  }
  FOR_RUN(j)
    if (HAS_BIT(kept, j))
      add_at(table->storage, slots[j], values[j]);
}

INLINE bool group_at(Env *env, const Table *table, uint slot, Pair *pair) {
  local const TableStorage *storage = table->storage;
  if (storage->codes[slot] == vacancy(table))
    return false;
  pair->f0 = key_of(env, storage->codes[slot]);
  pair->f1 = upsample(storage->totals[WIDE_TOTALS][slot], storage->totals[0][slot] ^ FLIP);
  return true;
}

#endif
