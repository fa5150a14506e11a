// A table whose keys are single words, and whose totals change word by word with atomics.
//
// Expects: hash_table.cl; ATOMIC, if this kind is used. Then Code, of CODE_BITS, which `code_of`
// and `key_of` make of a key and back; WORD_RULES, a Rule for each word of a Value.

#if ATOMIC

// Nearly all keys are found within so many probes, which take no branch.
#define QUICK_PROBES 4
#define MOST_PROBES 256

// Atomics on one word take turns. So while the keys are very few, a work-item adds its own *salt*
// to their hashes, and each key gets that many slots.
#define SALTS 8
#define MOST_SALTED 160u

#define WORDS (sizeof(Value) / 4)
#define FOR_TOTAL_WORDS(k)                                                                         \
  const Rule rules[WORDS] = {WORD_RULES};                                                          \
  UNROLL for (uint k = 0; k < WORDS; k++)

enum { SKIPPED, ADDED, ADDED_WITH_THE_NEXT, GREATEST };

typedef struct {
  uint kind;
  uint flip; // The bits to invert, so that the wanted value is the greatest unsigned one.
} Rule;

typedef union {
  Value value;
  uint words[WORDS];
} ValueBits;

typedef struct {
  Code codes[SLOTS];
  uint totals[WORDS][SLOTS];
  uint used, salted;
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
    for (uint k = 0; k < WORDS; k++)
      table->storage->totals[k][slot] = 0;
  }
  if (get_local_id(0) == 0)
    table->storage->used = table->storage->salted = 0;
}

INLINE void add_at(local TableStorage *storage, uint slot, Value value) {
  ValueBits bits = {};
  bits.value = value;
  FOR_TOTAL_WORDS(k) {
    local uint *total = &storage->totals[k][slot];
    const uint word = bits.words[k], next = (k + 1) % WORDS;
    if (rules[k].kind == GREATEST) {
      atomic_max(total, word ^ rules[k].flip);
    } else if (rules[k].kind == ADDED) {
      atomic_add(total, word);
    } else if (rules[k].kind == ADDED_WITH_THE_NEXT) {
      // Whoever makes the low word wrap carries the one.
      const uint high = bits.words[next] + (atomic_add(total, word) > ~word);
      if (high != 0)
        atomic_add(&storage->totals[next][slot], high);
    }
  }
}

INLINE uint most_salted(const Table *table) { return min(table->limit / 8, MOST_SALTED); }

// Gives the code that a slot has after a try to claim it.
INLINE Code claim_slot(const Table *table, uint slot, Code code, bool is_salted) {
  local TableStorage *storage = table->storage;
  const bool may_claim = !is_salted || atomic_inc(&storage->salted) < most_salted(table);
  const Code found = may_claim ? exchange_code(storage->codes + slot, vacancy(table), code) : 0;
  const bool has_claimed = may_claim && found == vacancy(table);
  if (has_claimed)
    atomic_inc(&storage->used);
  else if (is_salted)
    atomic_dec(&storage->salted);
  return has_claimed ? code : may_claim ? found : vacancy(table);
}

// Takes the probes of the `missed` rows on to their keys' slots, a step at a time. It gives the
// rows that get none.
INLINE uint find_slots(Table *table, const Code codes[RUN], uint probes[RUN], uint missed,
                       bool is_salted) {
  const bool is_full = peek32(&table->storage->used) >= table->limit;
  uint lost = 0, tries = 0;
  NO_UNROLL for (bool goes_on = true; goes_on; goes_on = vote(table, missed)) {
    if (missed) {
      const uint row = missed & -missed;
      Code code = codes[0];
      uint probe = probes[0];
      FOR_RUN(j) {
        code = row == 1u << j ? codes[j] : code;
        probe = row == 1u << j ? probes[j] : probe;
      }
      Code found = peek_code(table->storage->codes + slot_of(probe));
      if (found == vacancy(table) && code != found && !is_full)
        found = claim_slot(table, slot_of(probe), code, is_salted);
      const bool is_lost = found == vacancy(table) || ++tries > MOST_PROBES;
      if (is_lost || found == code) {
        lost |= is_lost ? row : 0;
        missed ^= row;
        tries = 0;
      } else {
        FOR_RUN(j)
          probes[j] = row == 1u << j ? next_probe(probe) : probes[j];
      }
    }
  }
  return lost;
}

// Gives the rows that get no slot.
INLINE uint try_run(Env *env, Table *table, const Key keys[RUN], const Value values[RUN], uint kept,
                    uint salt) {
  Code codes[RUN], found[RUN];
  uint probes[RUN], missed = 0;
  FOR_RUN(j) {
    codes[j] = code_of(env, keys[j], 0);
    probes[j] = hash_of(env, keys[j], table->seed) + salt;
  }
  UNROLL for (uint tries = 0; tries < QUICK_PROBES; tries++) {
    FOR_RUN(j)
      if (tries == 0 || (found[j] != codes[j] && found[j] != vacancy(table))) {
        probes[j] = next_probe(probes[j]);
        found[j] = peek_code(table->storage->codes + slot_of(probes[j]));
      }
  }
  FOR_RUN(j)
    missed |= (uint)(found[j] != codes[j] || found[j] == vacancy(table)) << j;
  missed &= kept;
  const uint lost = vote(table, missed) ? find_slots(table, codes, probes, missed, salt != 0) : 0;
  FOR_RUN(j)
    if (HAS_BIT(kept ^ lost, j))
      add_at(table->storage, slot_of(probes[j]), values[j]);
  return lost;
}

INLINE void add_run(Env *env, Table *table, const Key keys[RUN], Value values[RUN], uint kept) {
  const bool salts = table->is_first && peek32(&table->storage->salted) < most_salted(table);
  uint salt = salts ? get_local_id(0) % SALTS : 0;
  NO_UNROLL for (bool goes_on = true; goes_on; goes_on = vote(table, kept) && table->is_first) {
    kept = try_run(env, table, keys, values, kept, salt);
    if (kept && salt == 0) {
      FOR_RUN(j)
        if (HAS_BIT(kept, j))
          spill(table->list, &table->spills, keys[j], values[j]);
      kept = 0;
    }
    salt = 0;
  }
}

INLINE void settle_table(Env *env, Table *table) {}

INLINE bool group_at(Env *env, const Table *table, uint slot, Pair *pair) {
  local const TableStorage *storage = table->storage;
  if (storage->codes[slot] == vacancy(table))
    return false;
  ValueBits bits;
  FOR_TOTAL_WORDS(k) {
    bits.words[k] = storage->totals[k][slot] ^ rules[k].flip;
  }
  pair->f0 = key_of(env, storage->codes[slot]);
  pair->f1 = bits.value;
  return true;
}

#endif
