// The totals of a chunk under the `cpu` strategy, in a table that one work-item has to itself.
//
// Expects: hash_list.cl; SPLITS, if the tables are in scratch, and otherwise SLOTS; HAS_FLOATS, and
// MEAN_CHAIN.

#if SPLITS
#define TABLE_SPACE global
#else
#define TABLE_SPACE local
#endif

// Rows are hashed in a loop of their own, which the compiler turns into vectors. Memory would idle
// during the other loops, if it were not asked for later rows.
#define BLOCK (sizeof(Pair) <= 16 ? 32 : 16)
#define ROWS_AHEAD (sizeof(Pair) <= 16 ? 256 : 64)

// A vacant slot holds the chunk's first key, whose own slot is its home. So no key is reserved.
typedef struct {
  TABLE_SPACE Pair *slots;
  uint size, used, limit;
  uint first_home;
  Key first_key;
} Table;

// It is never the last slot.
INLINE uint home_of(Env *env, Key key, ulong seed, uint size) {
  return (ulong)hash_of(env, key, seed) * (size - 1) >> 32;
}

INLINE bool is_vacant(Env *env, const Table *table, uint slot) {
  return is_same(env, table->slots[slot].f0, table->first_key) & (slot != table->first_home);
}

// The key's slot, or else a vacant one.
INLINE uint find_slot(Env *env, const Table *table, uint slot, Key key) {
  while (!is_same(env, table->slots[slot].f0, key) && !is_vacant(env, table, slot))
    slot = slot + 1 < table->size ? slot + 1 : 0;
  return slot;
}

// Whether the table has room for it.
INLINE bool add_row(Env *env, Table *table, uint home, Key key, Value value) {
  TABLE_SPACE Pair *group = table->slots + find_slot(env, table, home, key);
  if (is_same(env, group->f0, key))
    value = operator(env, group->f1, value);
  else if (table->used < table->limit)
    table->used++;
  else
    return false;
  group->f0 = key;
  group->f1 = value;
  return true;
}

// Floats must not be added in a long chain. So one row in MEAN_CHAIN, drawn at random, sends its
// group's total to the list and starts it anew. It gives the number of rows that are left.
INLINE uint cut_a_chain(Env *env, Table *table, List list, uint *spills, ulong dice, Key *keys,
                        Value *values, uint *homes, uint count) {
  const uint k = ((dice ^ dice >> 32) * 0xD6E8FEB86659FD93ul >> 32) % MEAN_CHAIN;
  if (k >= count)
    return count;
  TABLE_SPACE Pair *group = table->slots + find_slot(env, table, homes[k], keys[k]);
  if (!is_same(env, group->f0, keys[k]))
    return count;
  spill(list, spills, keys[k], group->f1);
  group->f1 = values[k];
  count--;
  keys[k] = keys[count];
  values[k] = values[count];
  homes[k] = homes[count];
  return count;
}

INLINE bool load_row(Env *env, ulong index, Key *key, Value *value) {
  Item item = ZERO_OF(Item);
  const bool kept = load(env, index, &item);
  *key = KEY_OF(item);
  *value = VALUE_OF(item);
  return kept;
}

// A branch on whether a key is at home is often guessed wrong, unless the table is nearly empty. So
// a row that `steps` tries the next slot too, without one.
INLINE void add_block(Env *env, Table *table, List list, uint *spills, const Key *keys,
                      const Value *values, const uint *homes, uint count, bool steps) {
  uint missed = 0;
  _Pragma("unroll 4") for (uint k = 0; k < count; k++) {
    TABLE_SPACE Pair *group = table->slots + homes[k];
    group += steps && !is_same(env, group->f0, keys[k]);
    if (is_same(env, group->f0, keys[k]))
      group->f1 = operator(env, group->f1, values[k]);
    else
      missed |= 1u << k;
  }
  NO_UNROLL for (; missed; missed &= missed - 1) {
    const uint k = 31 - clz(missed & -missed);
    if (add_row(env, table, homes[k], keys[k], values[k]))
      continue;
    // A table in scratch does better than this one would with the list's help.
    if (SPLITS)
      spill(list, spills, keys[k], values[k]);
    else
      *spills = STUCK;
  }
}

// A table has `size` slots, and takes at most `limit` keys, which is fewer.
KERNEL hash_serially(chunks, seed, size, limit, tables, list) {
  OPEN_CHUNK(chunks);
#if SPLITS
  global Pair *slots = tables + get_group_id(0) * (ulong)size;
#else
  local Pair slots[SLOTS];
#endif
  Item item;
  ulong start = chunk_start;
  while (start < chunk_end && !load(env, start, &item))
    start++;
  if (start++ == chunk_end)
    return;
  Table table = {slots, size, 1, limit, home_of(env, KEY_OF(item), seed, size), KEY_OF(item)};
  for (uint slot = 0; slot < size; slot++)
    slots[slot].f0 = table.first_key;
  slots[table.first_home].f1 = VALUE_OF(item);

  uint spills = NONE_SPILLED;
  for (; start < chunk_end && spills != STUCK; start += BLOCK) {
    Key keys[BLOCK];
    Value values[BLOCK];
    uint homes[BLOCK], count = 0;
    if (start + ROWS_AHEAD + BLOCK <= chunk_end)
      load_ahead(env, start + ROWS_AHEAD, BLOCK);
    if (!FILTERED && start + BLOCK <= chunk_end) {
      for (; count < BLOCK; count++)
        load_row(env, start + count, keys + count, values + count);
    } else {
      for (ulong index = start; index < min(start + BLOCK, chunk_end); index++)
        count += load_row(env, index, keys + count, values + count);
    }
    IN_VECTORS(Key) for (uint k = 0; k < count; k++) {
      homes[k] = home_of(env, keys[k], seed, size);
    }
#if SPLITS && defined(CLKIT_QUIRK_HOST_BUILTINS)
    for (uint k = 0; k < count; k++)
      __builtin_prefetch(slots + homes[k], 1);
#endif
    if (HAS_FLOATS) {
      const ulong dice = (seed + start) * 0x9E3779B97F4A7C15ul;
      count = cut_a_chain(env, &table, list, &spills, dice, keys, values, homes, count);
    }
    if (table.used < size / 24)
      add_block(env, &table, list, &spills, keys, values, homes, count, false);
    else
      add_block(env, &table, list, &spills, keys, values, homes, count, true);
  }

  if (spills == STUCK)
    give_up(list);
  if (spills == SOME_SPILLED || chunks.count > 1)
    note_repeats(list);
  for (uint slot = 0, place = lengthen(list, table.used); slot < size && place < list.room;
       slot++) {
    if (!is_vacant(env, &table, slot))
      put_in_list(list, place++, slots[slot].f0, slots[slot].f1);
  }
}
