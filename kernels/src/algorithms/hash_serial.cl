// The totals of a chunk under the `cpu` strategy, in a table that one work-item has to itself.
//
// Expects: hash_list.cl; Slot; SPLITS, if the tables are in scratch, and otherwise SLOTS.

#if SPLITS
#define TABLE_SPACE global
#else
#define TABLE_SPACE local
#endif

// Rows are hashed in a loop of their own, which the compiler turns into vectors.
#define BLOCK (sizeof(Pair) <= 64 ? 64 : 4)

// A table has 2^bits slots, and takes at most `limit` keys, which is fewer.
KERNEL total_serially(chunks, seed, bits, limit, tables, list) {
  OPEN_CHUNK(chunks);
#if SPLITS
  global Slot *slots = tables + ((ulong)get_group_id(0) << bits);
#else
  local Slot slots[SLOTS];
#endif
  const uint last = (1u << bits) - 1;
  for (uint slot = 0; slot <= last; slot++)
    slots[slot] = ZERO_OF(Slot);
  uint used = 0, spills = NONE_SPILLED;
  for (ulong start = chunk_start; start < chunk_end && spills != STUCK; start += BLOCK) {
    Key keys[BLOCK];
    Value values[BLOCK];
    uint homes[BLOCK], count = 0;
    const uint offered = min(chunk_end - start, (ulong)BLOCK);
    for (uint k = 0; k < offered; k++) {
      Item item;
      if (load(env, start + k, &item)) {
        keys[count] = KEY_OF(item);
        values[count++] = VALUE_OF(item);
      }
    }
    IN_VECTORS(Key) for (uint k = 0; k < count; k++) {
      homes[k] = hash_of(env, keys[k], seed) >> (32 - bits);
    }
#if SPLITS && defined(CLKIT_QUIRK_HOST_BUILTINS)
    for (uint k = 0; k < count; k++)
      __builtin_prefetch(slots + homes[k], 1);
#endif
    for (uint k = 0; k < count; k++) {
      for (uint place = homes[k];; place = (place + 1) & last) {
        TABLE_SPACE Slot *slot = slots + place;
        if (slot->is_used && is_same(env, slot->key, keys[k])) {
          slot->total = operator(env, slot->total, values[k]);
        } else if (slot->is_used) {
          continue;
        } else if (used < limit) {
          slot->key = keys[k];
          slot->total = values[k];
          slot->is_used = 1;
          used++;
        } else {
          spill(list, &spills, keys[k], values[k]);
        }
        break;
      }
    }
  }
  if (spills == SOME_SPILLED || chunks.count > 1)
    note_repeats(list);
  for (uint slot = 0, place = lengthen(list, used); slot <= last && place < list.room; slot++) {
    if (slots[slot].is_used)
      put_in_list(list, place++, slots[slot].key, slots[slot].total);
  }
}
