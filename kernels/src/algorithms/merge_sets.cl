// Operations on two sorted multisets. The nth copy of an item on the left pairs with the nth on the
// right, and `keep` says what is wanted: lone left items, pairs (as their left item), lone right
// ones.
//
// Expects: merge_path.cl; group_scan.cl, over Index; Cut.

// Whether items are wanted where the left one compares like this with the right.
#define WANTS(order) (keep >> ((order) + 1) & 1)

// The first place in `low..high` on one side whose item follows `item`, or equals it if that is
// asked.
INLINE Index bound(Env *env, View view, bool on_right, Index low, Index high, Item item,
                   bool or_equal) {
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (compare(env, read_item(env, view, on_right, middle), item) + or_equal > 0)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// A cut that parts no pair, with `diagonal` items before it or one fewer.
INLINE Cut cut_between_pairs(Env *env, View view, Ranges ranges, Index diagonal) {
  const Ranges rest = skip_merged(env, view, ranges, diagonal);
  Cut cut = {rest.left, rest.right};
  if (cut.left == ranges.left || cut.right == ranges.right_end)
    return cut;
  const Item next = read_right(env, view, cut.right);
  if (precedes(env, read_left(env, view, cut.left - 1), next))
    return cut;

  // The merge took the left copies of `next` first. Share out as many between the two sides.
  const Index left = bound(env, view, false, ranges.left, cut.left, next, true);
  const Index right = bound(env, view, true, ranges.right, cut.right, next, true);
  if (cut.right - right >= cut.left - left)
    return cut;
  const Index taken = cut.left - left + cut.right - right, pairs = taken / 2;
  const Index enough = min(right + pairs + 1, ranges.right_end);
  const Index copies = bound(env, view, true, cut.right, enough, next, false) - right;
  cut.left = left + (copies > pairs ? pairs : taken - copies);
  cut.right = right + min(copies, pairs);
  return cut;
}

// Stores the wanted items from `place` on, but none at `limit` or beyond. Gives the place after
// them.
INLINE ulong walk(Env *env, View view, Cut at, Cut end, uint keep, ulong place, ulong limit) {
  while (at.left < end.left && at.right < end.right) {
    const Item x = read_left(env, view, at.left), y = read_right(env, view, at.right);
    const int order = compare(env, x, y);
    const bool wanted = WANTS(order);
    // On a CPU the next item overwrites an unwanted one: no branch to mispredict.
    if ((CPU || wanted) && place < limit)
      store(env, place, order > 0 ? y : x);
    place += wanted;
    at.left += order <= 0;
    at.right += order >= 0;
  }
  for (; WANTS(-1) && at.left < end.left; at.left++, place++) {
    if (place < limit)
      store(env, place, read_left(env, view, at.left));
  }
  for (; WANTS(1) && at.right < end.right; at.right++, place++) {
    if (place < limit)
      store(env, place, read_right(env, view, at.right));
  }
  return place;
}

// A cut before each tile, and one after the last.
KERNEL cut_sets(left_len, right_len, cuts) {
  const Ranges whole = {0, left_len, 0, right_len};
  const ulong tile = get_global_id(0), len = left_len + right_len;
  if (tile <= DIVIDE_UP(len, SPAN))
    cuts[tile] = cut_between_pairs(env, SEQUENCES, whole, min(tile * SPAN, len));
}

// With a `capacity` of 0, leaves each tile's count in `totals`. Otherwise those hold the inclusive
// scan of the counts, and the items are stored.
KERNEL walk_sets(cuts, keep, totals, capacity) {
  const ulong tile = get_group_id(0);
  const Cut start = cuts[tile], next = cuts[tile + 1];
  const uint left_count = min(sub_sat(next.left, start.left), (Index)SPAN + 1);
  const uint right_count = min(sub_sat(next.right, start.right), (Index)SPAN + 1 - left_count);
  const Cut end = {start.left + left_count, start.right + right_count};
  const ulong first = capacity > 0 && tile > 0 ? totals[tile - 1] : 0;
  const ulong limit = capacity > 0 ? min(totals[tile], capacity) : 0;
#if CPU
  const ulong last = walk(env, SEQUENCES, start, end, keep, first, limit);
#else
  OPEN_GROUP;
  local Item staged[STAGED_ITEMS];
  local Cut strips[GROUP + 1];
  const uint count = left_count + right_count;
  for (uint k = group.thread; k < count; k += GROUP) {
    const bool on_right = k >= left_count;
    staged[k] =
        read_item(env, SEQUENCES, on_right, (on_right ? start.right - left_count : start.left) + k);
  }
  SYNC();
  const Ranges whole = {0, left_count, left_count, count};
  const Cut from = cut_between_pairs(env, STAGED(staged), whole, min(group.thread * ITEMS, count));
  strips[group.thread] = from;
  if (group.thread == 0) {
    const Cut after_all = {left_count, count};
    strips[GROUP] = after_all;
  }
  SYNC();
  const Cut to = strips[group.thread + 1];
  Total before;
  const Total own = walk(env, STAGED(staged), from, to, keep, 0, 0);
  const ulong last = first + scan_group(env, group, own, GROUP, &before);
  if (capacity > 0)
    walk(env, STAGED(staged), from, to, keep, first + (group.thread > 0 ? before : 0), limit);
#endif
  if (capacity == 0 && get_local_id(0) == 0)
    totals[tile] = last;
  // A comparator that changed its mind may leave a gap, which must not show what the memory held.
  for (ulong place = last + get_local_id(0); place < limit; place += GROUP)
    store(env, place, ZERO_OF(Item));
}
