// Sorts a few thousand keys in one launch. Groups put theirs in place in `spare`, and the one that
// ends last brings all back.
//
// Expects: radix_keys.cl, ranks.cl and coherent.cl; a driver with `fences_among_groups`.

// A code above its key's place, so that no two are equal.
#if KEY_BYTES <= 4
typedef ulong Entry;
#define entry_of(code, index) upsample((uint)(code), index)
#define is_before(one, other) ((one) < (other))
#else
typedef ulong2 Entry;
#define entry_of(code, index) (ulong2)(code, index)
#define is_before(one, other)                                                                      \
  ((one.x < other.x) | ((one.x == other.x) & ((uint)one.y < (uint)other.y)))
#endif

KERNEL sort_by_ranks(data, spare, len, order, published) {
  OPEN_RANKS(Entry);
  local uint ticket;
  const uint thread = get_local_id(0), own = get_group_id(0) * RANKED + thread % RANKED;
  const Key key = data.keys[min(own, len - 1)];
  const Entry entry = entry_of(encode(order, key), own);
  COUNT_RANKS(Entry, len, index, entry_of(encode(order, data.keys[index]), index), other,
              is_before(other, entry));
  if (thread < RANKED && own < len) {
    spare.keys[ranks[thread]] = key;
#if HAS_VALUES
    spare.values[ranks[thread]] = FIRST_VALUE(data, own);
#endif
    fence_among_groups();
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const uint groups = get_num_groups(0);
  if (take_ticket((global uint *)published.words, groups, &ticket) == groups - 1) {
    fence_among_groups();
    copy_items(spare, data, 0, len);
  }
}
