// Where two sorted ranges are cut so that the parts can be merged apart. Of equal items, those on
// the left come first.
//
// Expects: strips.cl and group_search.cl; Item and Index; load, and load_right unless that is the
// same sequence; store; `compare(env, Item, Item)`, which gives an Ordering.
//
// Whatever `compare` answers, a cut lies inside its ranges. Two cuts may then be out of order.

#ifndef load_right
#define load_right load
#endif

// Where items are. `kind` is a constant wherever speed matters.
enum { IN_SEQUENCES, IN_SPARE, IN_LOCAL };
typedef struct {
  global Item *spare;
  local Item *staged;
  uint kind;
} View;

INLINE View view_of(uint kind, global Item *spare, local Item *staged) {
  const View view = {spare, staged, kind};
  return view;
}

#define SEQUENCES view_of(IN_SEQUENCES, 0, 0)
#define SPARE(spare) view_of(IN_SPARE, spare, 0)
#define STAGED(staged) view_of(IN_LOCAL, 0, staged)

INLINE Item read_item(Env *env, View view, bool on_right, Index index) {
  if (view.kind == IN_LOCAL)
    return view.staged[index];
  if (view.kind == IN_SPARE)
    return view.spare[index];
  Item item;
  if (on_right)
    load_right(env, index, &item);
  else
    load(env, index, &item);
  return item;
}

#define read_left(env, view, index) read_item(env, view, false, index)
#define read_right(env, view, index) read_item(env, view, true, index)

INLINE void write_item(Env *env, View view, Index index, Item item) {
  if (view.kind == IN_SPARE)
    view.spare[index] = item;
  else
    store(env, index, item);
}

INLINE bool precedes(Env *env, Item first, Item second) { return compare(env, first, second) < 0; }

typedef struct {
  Index left, left_end, right, right_end;
} Ranges;

INLINE Index count_of(Ranges ranges) {
  return ranges.left_end - ranges.left + ranges.right_end - ranges.right;
}

// What remains of the ranges after the first `diagonal` items of their merge.
INLINE Ranges skip_merged(Env *env, View view, Ranges ranges, Index diagonal) {
  Index low = diagonal - min(diagonal, ranges.right_end - ranges.right);
  Index high = min(diagonal, ranges.left_end - ranges.left);
  while (low < high) {
    Index middle = (low + high) / 2;
    // While they can, the searches of all tiles probe the same few places, which stay in cache.
    if (view.kind != IN_LOCAL && middle - middle % SPAN >= low)
      middle -= middle % SPAN;
    if (precedes(env, read_right(env, view, ranges.right + diagonal - 1 - middle),
                 read_left(env, view, ranges.left + middle)))
      high = middle;
    else
      low = middle + 1;
  }
  ranges.left += low;
  ranges.right += diagonal - low;
  return ranges;
}

#if !CPU

// The left items among the first `diagonal` of the merge of `pair`, at the least.
INLINE Index least_left(Ranges pair, Index diagonal) {
  return sub_sat(diagonal, pair.right_end - pair.right);
}

// Whether the first `diagonal` items have more than `extra` left ones beyond those.
INLINE bool has_more_left(Env *env, View view, Ranges pair, Index diagonal, ulong extra) {
  const ulong left = least_left(pair, diagonal) + extra;
  return left < min(diagonal, pair.left_end - pair.left) &&
         !precedes(env, read_right(env, view, pair.right + diagonal - 1 - left),
                   read_left(env, view, pair.left + left));
}

// What remains of `pair` from `diagonal` on, and from `count` items later. The whole group calls
// it. For few tiles this is quicker than a launch that plans them.
INLINE void skip_merged_together(Env *env, View view, Ranges pair, Index diagonal, uint count,
                                 local uint *tallies, Ranges rests[2]) {
  const Index longest = min(pair.left_end - pair.left, pair.right_end - pair.right);
  SEARCH_BOTH_SIDES(extras, longest, tallies, side, extra,
                    has_more_left(env, view, pair, diagonal + side * count, extra))
  UNROLL for (uint side = 0; side < 2; side++) {
    const Index left = least_left(pair, diagonal + side * count) + extras[side];
    rests[side] = pair;
    rests[side].left += left;
    rests[side].right += diagonal + side * count - left;
  }
}

// A merge reads, and ignores, up to ITEMS + 1 places past its end.
#define STAGED_ITEMS (SPAN + ITEMS + 1)

// Copies the left range and then the right one, from 1 to SPAN items in all, to `staged`.
INLINE void stage_ranges(Env *env, View view, Ranges ranges, local Item *staged) {
  const uint left_count = ranges.left_end - ranges.left, last = count_of(ranges) - 1;
  Item items[ITEMS];
  FOR_ITEMS(k) {
    // Loading the last item again leaves no branch between the loads.
    const uint place = min(STRIPE(k), last);
    const bool on_right = place >= left_count;
    const Index start = on_right ? ranges.right - left_count : ranges.left;
    items[k] = read_item(env, view, on_right, start + place);
  }
  FOR_ITEMS(k)
  STRIPED(staged, k) = items[k];
}

#endif
