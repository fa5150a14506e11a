// Operations on two sorted multisets. The nth copy of an item on the left pairs with the nth on the
// right, and KEEP says what is wanted: lone left items, pairs (as their left item), lone right
// ones.
//
// Expects: merge_path.cl; group_scan.cl, over Index; Cut.

// Whether items are wanted where the left one compares like this with the right.
#define WANTS(order) (KEEP >> ((order) + 1) & 1)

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

// Where the copies of `item` start that end at `high`. Most runs are short, so it looks near first.
INLINE Index first_copy(Env *env, View view, bool on_right, Index low, Index high, Item item) {
  for (Index step = 1; low < high; step *= 3) {
    const Index probe = high - min(step, high - low);
    if (precedes(env, read_item(env, view, on_right, probe), item))
      return bound(env, view, on_right, probe + 1, high, item, true);
    high = probe;
  }
  return low;
}

// A cut that parts no pair, with as many items before it as `rest` has, or one fewer if a pair
// comes next.
INLINE Cut keep_pairs(Env *env, View view, Ranges ranges, Ranges rest) {
  Cut cut = {rest.left, rest.right};
  if (cut.left == ranges.left || cut.right == ranges.right_end)
    return cut;
  const Item next = read_right(env, view, cut.right);
  if (precedes(env, read_left(env, view, cut.left - 1), next))
    return cut;

  // The merge took the left copies of `next` first. Share out as many between the two sides.
  const Index left = first_copy(env, view, false, ranges.left, cut.left - 1, next);
  const Index right = first_copy(env, view, true, ranges.right, cut.right, next);
  if (cut.right - right >= cut.left - left)
    return cut;
  const Index taken = cut.left - left + cut.right - right, pairs = taken / 2;
  const Index enough = min(right + pairs + 1, ranges.right_end);
  const Index copies = bound(env, view, true, cut.right, enough, next, false) - right;
  cut.left = left + (copies > pairs ? pairs : taken - copies);
  cut.right = right + min(copies, pairs);
  return cut;
}

INLINE Cut cut_between_pairs(Env *env, View view, Ranges ranges, Index diagonal) {
  return keep_pairs(env, view, ranges, skip_merged(env, view, ranges, diagonal));
}

// Whatever the cuts are, it has at most SPAN + 1 items, from inside the sequences.
INLINE Ranges tile_between(Cut start, Cut next) {
  const uint left_count = min(sub_sat(next.left, start.left), (Index)SPAN + 1);
  const uint right_count = min(sub_sat(next.right, start.right), (Index)SPAN + 1 - left_count);
  const Ranges tile = {start.left, start.left + left_count, start.right, start.right + right_count};
  return tile;
}

#if CPU

// Stores the wanted items from `place` on, but none at `limit` or beyond. Gives the place after
// them.
INLINE ulong walk(Env *env, Ranges rest, ulong place, ulong limit) {
  while (rest.left < rest.left_end && rest.right < rest.right_end) {
    const Item x = read_left(env, SEQUENCES, rest.left), y = read_right(env, SEQUENCES, rest.right);
    const int order = compare(env, x, y);
    // The next item overwrites an unwanted one: no branch to mispredict.
    if (place < limit)
      store(env, place, order > 0 ? y : x);
    place += WANTS(order);
    rest.left += order <= 0;
    rest.right += order >= 0;
  }
  for (; WANTS(-1) && rest.left < rest.left_end; rest.left++, place++) {
    if (place < limit)
      store(env, place, read_left(env, SEQUENCES, rest.left));
  }
  for (; WANTS(1) && rest.right < rest.right_end; rest.right++, place++) {
    if (place < limit)
      store(env, place, read_right(env, SEQUENCES, rest.right));
  }
  return place;
}

#else

// A step takes an item or a pair. The last strip also has the item by which a tile may be too long.
#define FOR_STEPS(k) UNROLL for (uint k = 0; k <= ITEMS; k++)

// What a work-item found in its strip.
typedef struct {
  Item items[ITEMS + 1];
  uint wanted; // One bit an item.
  Total before;
} Walked;

// Gives the number of the tile's wanted items. The whole group calls it.
INLINE Total walk_tile(Env *env, Group group, Ranges tile, local Item *staged, local Cut *strips,
                       Walked *walked) {
  const uint left_count = tile.left_end - tile.left, count = count_of(tile);
  if (count > 0)
    stage_ranges(env, SEQUENCES, tile, staged);
  if (group.thread == 0) {
    const bool on_right = left_count <= SPAN;
    if (count > SPAN)
      staged[SPAN] =
          read_item(env, SEQUENCES, on_right, (on_right ? tile.right_end : tile.left_end) - 1);
    const Cut after_all = {left_count, count};
    strips[GROUP] = after_all;
  }
  SYNC();
  const Ranges whole = {0, left_count, left_count, count};
  Cut at = cut_between_pairs(env, STAGED(staged), whole, min(group.thread * ITEMS, count));
  strips[group.thread] = at;
  SYNC();

  const Cut end = strips[group.thread + 1];
  walked->wanted = 0;
  FOR_STEPS(k) {
    const Item x = staged[at.left], y = staged[at.right];
    const bool has_left = at.left < end.left, has_right = at.right < end.right;
    const int order = has_left && has_right ? compare(env, x, y) : has_left ? -1 : 1;
    walked->items[k] = order > 0 ? y : x;
    walked->wanted |= (WANTS(order) & (has_left | has_right)) << k;
    at.left += order <= 0;
    at.right += order >= 0 && has_right;
  }
  const Total wanted = scan_group(env, group, popcount(walked->wanted), GROUP, &walked->before);
  // A comparator that changes its mind can make strips overlap.
  return min(wanted, (Total)STAGED_ITEMS);
}

// The group finds the cuts of a tile itself, in `strips`. The whole group calls it.
INLINE Ranges find_tile(Env *env, Ranges whole, ulong tile, local uint *tallies,
                        local Cut *strips) {
  Ranges rests[2];
  const uint count = min(count_of(whole) - tile * SPAN, (ulong)SPAN);
  skip_merged_together(env, SEQUENCES, whole, tile * SPAN, count, tallies, rests);
  NO_UNROLL for (uint side = get_local_id(0); side < 2; side += GROUP) {
    strips[side] = keep_pairs(env, SEQUENCES, whole, side ? rests[1] : rests[0]);
  }
  SYNC();
  const Ranges found = tile_between(strips[0], strips[1]);
  SYNC();
  return found;
}

// Lines the wanted items up in the place of the tile's.
INLINE void stage_wanted(Group group, const Walked *walked, local Item *staged) {
  uint place = group.thread > 0 ? walked->before : 0;
  FOR_STEPS(k) {
    if (HAS_BIT(walked->wanted, k) && place < STAGED_ITEMS)
      staged[place++] = walked->items[k];
  }
  SYNC();
}

INLINE void store_wanted(Env *env, local const Item *staged, uint count, ulong first, ulong limit) {
  const uint fitting = min((ulong)count, sub_sat(limit, first));
  _Pragma("unroll 4") for (uint k = get_local_id(0); k < fitting; k += GROUP) {
    store(env, first + k, staged[k]);
  }
}

#endif

#define OPEN_STAGE                                                                                 \
  OPEN_GROUP;                                                                                      \
  local Item staged[STAGED_ITEMS];                                                                 \
  local Cut strips[GROUP + 1];                                                                     \
  Walked walked

// A cut before each tile, and one after the last.
KERNEL cut_sets(left_len, right_len, cuts) {
  const Ranges whole = {0, left_len, 0, right_len};
  const ulong tile = get_global_id(0), len = left_len + right_len;
  if (tile <= DIVIDE_UP(len, SPAN))
    cuts[tile] = cut_between_pairs(env, SEQUENCES, whole, min(tile * SPAN, len));
}

// Stores the wanted items, but none at `capacity` or beyond, and reports their number. RANGES are
// those of `attempt.tile`.
#define SELECT_TILES(RANGES)                                                                       \
  FOR_TICKETS(tile, TICKET_COUNTER, get_num_groups(0)) {                                           \
    Total own, found;                                                                              \
    FOR_ATTEMPTS(attempt, tile) {                                                                  \
      own = walk_tile(env, group, RANGES, staged, strips, &walked);                                \
      announce(group, published, attempt.tile, own);                                               \
      stage_wanted(group, &walked, staged);                                                        \
      found = look_back(env, group, published, &attempt, own);                                     \
    }                                                                                              \
    const ulong earlier = tile > 0 ? found : 0;                                                    \
    if (group.thread == 0 && tile == get_num_groups(0) - 1)                                        \
      report_count(env, outcome, earlier + own);                                                   \
    store_wanted(env, staged, own, earlier, capacity);                                             \
  }

KERNEL select_sets(cuts, capacity, published, outcome) {
  OPEN_STAGE;
  SELECT_TILES(tile_between(cuts[attempt.tile], cuts[attempt.tile + 1]))
}

// Both `cut_sets` and `select_sets`.
KERNEL select_unplanned(left_len, right_len, capacity, published, outcome) {
  OPEN_STAGE;
  local uint tallies[2];
  const Ranges whole = {0, left_len, 0, right_len};
  SELECT_TILES(find_tile(env, whole, attempt.tile, tallies, strips))
}

// With a `capacity` of 0, leaves each tile's count in `totals`. Otherwise those hold the inclusive
// scan of the counts, and the items are stored.
KERNEL walk_sets(cuts, totals, capacity) {
  const ulong tile = get_group_id(0);
  const ulong first = capacity > 0 && tile > 0 ? totals[tile - 1] : 0;
  const ulong limit = capacity > 0 ? min(totals[tile], capacity) : 0;
#if CPU
  const ulong last = walk(env, tile_between(cuts[tile], cuts[tile + 1]), first, limit);
#else
  OPEN_STAGE;
  const Total own =
      walk_tile(env, group, tile_between(cuts[tile], cuts[tile + 1]), staged, strips, &walked);
  walked.wanted = capacity > 0 ? walked.wanted : 0;
  stage_wanted(group, &walked, staged);
  store_wanted(env, staged, own, first, limit);
  const ulong last = first + own;
#endif
  if (capacity == 0 && get_local_id(0) == 0)
    totals[tile] = last;
  // A comparator that changed its mind may leave a gap, which must not show what the memory held.
  for (ulong place = last + get_local_id(0); place < limit; place += GROUP)
    store(env, place, ZERO_OF(Item));
}
