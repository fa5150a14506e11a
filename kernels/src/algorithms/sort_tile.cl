// The first step of a merge sort: a stable sort of each segment's part of each tile.
//
// Expects: sort_edges.cl and sort_strip.cl; load and store, over the same memory.
//
// A piece that takes an odd number of passes is left in the spare array, and all else in place.

INLINE bool goes_to_spare(Edge before, Edge after, Index index) {
  return (before.passes % 2 && index < before.end) || (after.passes % 2 && index >= after.start);
}

// Whether the tile lies within a segment that is left to another sort.
INLINE bool is_left_over(Edge before, Edge after) {
  return SEGMENTED && before.passes == 0 && before.end >= after.position;
}

#if CPU

BULKY void sort_range(Env *env, global Item *spare, Index start, Index end, bool to_spare) {
  bool in_spare = to_spare;
  for (Index run = ITEMS; run < end - start; run *= 2)
    in_spare = !in_spare;
  const View view = view_of(in_spare ? IN_SPARE : IN_SEQUENCES, spare, 0);
  for (Index first = start; first < end; first += ITEMS) {
    Item items[ITEMS];
    FOR_ITEMS(k)
    items[k] = read_left(env, SEQUENCES, min(first + k, end - 1));
    sort_strip(env, items, bits_from(end - first));
    FOR_ITEMS(k) {
      if (first + k < end)
        write_item(env, view, first + k, items[k]);
    }
  }
  for (Index run = ITEMS; run < end - start; run *= 2, in_spare = !in_spare) {
    for (Index first = start; first < end; first += 2 * run) {
      const Index middle = min(first + run, end);
      const Ranges pair = {first, middle, middle, min(middle + run, end)};
      merge_across(env, spare, in_spare, pair, first);
    }
  }
}

KERNEL sort_tiles(tiling, spare) {
  FOR_TURNS(number, DIVIDE_UP(tiling.len, SPAN)) {
    const Edge before = EDGE(number), after = EDGE(number + 1ul);
    if (is_left_over(before, after))
      END_TURN;
    const Index last = min(after.position, SORTED_END);
    for (Index start = max(before.position, SORTED_START), end; start < last; start = end) {
      uint found = 0;
      for (end = start + 1; end < last && found == 0; end += found ? lowest_bit(found) : 32)
        found = HEADS_FROM(end);
      end = min(end, last);
      sort_range(env, spare, start, end, goes_to_spare(before, after, start));
    }
  }
}

#else

// A wall stands before each head, and before each place that is not to be sorted. When two runs are
// merged, only what lies between the last wall of one and the first of the other has to move.
typedef struct {
  uint first, last;
} Walls;

KERNEL sort_tiles(tiling, spare) {
  local Item staged[STAGED_ITEMS];
  local Walls run_walls[GROUP]; // At the first work-item of each run.
  FOR_TURNS(number, DIVIDE_UP(tiling.len, SPAN)) {
    const Edge before = EDGE(number), after = EDGE(number + 1ul);
    // An idle group still meets the barriers, as in `merge_tiles`.
    const bool is_idle = is_left_over(before, after);
    const Ranges tile = {before.position, is_idle ? before.position : after.position, 0, 0};
    if (!is_idle)
      stage_ranges(env, SEQUENCES, tile, staged);

    const uint thread = get_local_id(0), strip = thread * ITEMS;
    const Index index = tile.left + strip, end = min(tile.left_end, SORTED_END);
    uint walls = ~0u;
    if (index < end)
      walls = HEADS_FROM(index) | bits_from(end - index) | ~bits_from(sub_sat(SORTED_START, index));
    walls &= ~bits_from(ITEMS);
    const Walls own = {walls ? strip + lowest_bit(walls) : SPAN,
                       walls ? strip + 31 - clz(walls) : 0};
    run_walls[thread] = own;
    SYNC();

    Item items[ITEMS];
    FOR_ITEMS(k)
    items[k] = staged[strip + k];
    if (!SEGMENTED && walls == 0)
      sort_strip(env, items, 0);
    else
      sort_strip(env, items, walls);
    FOR_ITEMS(k)
    staged[strip + k] = items[k];

    NO_UNROLL for (uint run = 1; run < GROUP; run *= 2) {
      SYNC();
      const uint left = thread & ~(2 * run - 1), right = min(left + run, (uint)GROUP);
      const Walls on_left = run_walls[left], on_right = run_walls[right < GROUP ? right : left];
      const uint middle = right * ITEMS, start = max(left * ITEMS, on_left.last);
      const uint stop = min((right + run) * ITEMS, on_right.first);
      merge_staged(env, staged, start, middle, right < GROUP && stop > middle ? stop : start);
      // The barrier inside the merge came after every read of the walls.
      if (thread == left) {
        const Walls both = {min(on_left.first, on_right.first), max(on_left.last, on_right.last)};
        run_walls[thread] = both;
      }
    }
    // The stores overwrite what other work-items loaded.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_ITEMS(k) {
      const Index place = tile.left + STRIPE(k);
      const uint kind = goes_to_spare(before, after, place) ? IN_SPARE : IN_SEQUENCES;
      if (place < tile.left_end)
        write_item(env, view_of(kind, spare, 0), place, STRIPED(staged, k));
    }
  }
}

#endif
