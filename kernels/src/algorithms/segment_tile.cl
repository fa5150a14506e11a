// Reduces or scans the segments in one tile of items.
//
// Expects: segment_total.cl, tile_scan.cl, group_search.cl and offsets.cl; Segmented; CHECKED_EACH;
// REDUCE, and otherwise EXCLUSIVE.
//
// Offset `k` ends segment `k - 1`, and is called a cut of the tile that holds the item before it.
// An item that starts a segment is a head. Whatever the offsets are, no two tiles share a cut.

INLINE Item item_at(Env *env, ulong index) {
  Item item;
  load(env, index, &item);
  return item;
}

#if !CPU

// A group checks part number `part` of the offsets, and gives its empty segments their total.
INLINE void check_part(Env *env, Segmented all, ulong part) {
  UNROLL for (uint k = 0; k < CHECKED_EACH; k++) {
    const ulong cut = (part * CHECKED_EACH + k) * GROUP + get_local_id(0);
    if (cut >= all.offset_count)
      break;
    const ulong start = start_before(env, cut), end = offset_at(env, cut);
    if (start > end || end > all.len)
      refuse_offsets(env);
#if REDUCE
    if (start == end && cut > 0)
      store(env, cut - 1, INITIAL);
#endif
  }
}

typedef struct {
  Total runs[TILE_RUNS];
  uint heads[DIVIDE_UP(TILE, 32)]; // A bit for each item.
  uint tallies[2];
#if REDUCE
  Total open_part; // Of the segment that an earlier tile began.
#else
  Item turned[TURNED];
#endif
} TileStorage;

// `count` items from `start` on, whose cuts are `first_cut..end_cut`. The first item's segment
// starts at `opening`.
typedef struct {
  ulong start, opening, first_cut, end_cut;
  uint count;
} Tile;

// Among far more cuts than items, most end empty segments. Each item then searches for its own.
INLINE bool is_crowded(Tile tile) { return tile.end_cut - tile.first_cut > 4 * tile.count; }

#define FOR_CUTS(k, tile, thread)                                                                  \
  NO_UNROLL for (uint k = thread;                                                                  \
                 k < (is_crowded(tile) ? tile.count : (uint)(tile.end_cut - tile.first_cut));      \
                 k += GROUP)

// Finds the cut of that turn of FOR_CUTS, and gives the number of the tile's items before it, or 0.
INLINE uint place_of_cut(Env *env, Tile tile, uint k, ulong *cut) {
  *cut = is_crowded(tile)
             ? first_offset_above(env, tile.first_cut, tile.end_cut - 1, tile.start + k)
             : tile.first_cut + k;
  const ulong place = offset_at(env, *cut) - tile.start;
  return (is_crowded(tile) ? place == k + 1 : place <= tile.count) ? place : 0;
}

// Loads the tile at `start`, of which the heads count as kept. The whole group calls it.
INLINE Tile open_tile(Env *env, Group group, Segmented all, ulong start, local TileStorage *storage,
                      HeldItems *held) {
  const uint count = load_tile(env, start, all.len, group.thread, held);
  NO_UNROLL for (uint word = group.thread; word < DIVIDE_UP(TILE, 32); word += GROUP) {
    storage->heads[word] = 0;
  }
  SEARCH_BOTH_SIDES(cuts, all.offset_count, storage->tallies, side, cut,
                    cut < all.offset_count && offset_at(env, cut) <= start + side * count)
  const Tile tile = {start, min(start_before(env, cuts[0]), start), cuts[0], cuts[1], count};
  FOR_CUTS(k, tile, group.thread) {
    ulong cut;
    const uint place = place_of_cut(env, tile, k, &cut);
    if (place > 0 && place < count)
      atomic_or(&storage->heads[place / 32], 1u << place % 32);
  }
  SYNC();
  FOR_RUNS(r) {
    const uint place = RUN_START(r, group.thread);
    held->kept[r] = storage->heads[place / 32] >> place % 32 & WHOLE_RUN;
  }
  held->kept[0] |= group.thread == 0 && tile.opening == start;
  return tile;
}

#if REDUCE

// Goes on from reduce_tile. A cut's total is that of the runs before its own, and then of a few
// items, which are loaded again. That of the cut `joined` goes to `open_part` instead of the sink.
INLINE void reduce_cuts(Env *env, Group group, Tile tile, local TileStorage *storage, Total before,
                        Total carry, ulong joined) {
  if (get_local_id(0) == 0)
    storage->open_part = ZERO_OF(Total);
  prefix_runs(env, group, tile.count, storage->runs, before, true, carry);
  FOR_CUTS(k, tile, group.thread) {
    ulong cut;
    const uint place = place_of_cut(env, tile, k, &cut);
    const ulong first = start_before(env, cut), end = tile.start + place;
    if (place == 0 || cut == 0 || first >= end)
      continue;
    const uint run = (place - 1) / RUN;
    const ulong run_start = tile.start + run * RUN;
    Total total = first < run_start ? storage->runs[run] : fresh_total(env);
    _Pragma("unroll 4") for (ulong index = max(first, run_start); index < end; index++) {
      total = append(env, total, item_at(env, index));
    }
    if (cut == joined)
      storage->open_part = total;
    else
      store(env, cut - 1, total.value);
  }
  SYNC();
}

#else

// Goes on from reduce_tile.
INLINE void scan_heads(Env *env, Group group, Tile tile, HeldItems *held,
                       local TileStorage *storage, Total before, Total carry) {
  prefix_runs(env, group, tile.count, storage->runs, before, true, carry);
  const Total fresh = fresh_total(env);
  FOR_RUNS(r) {
    Item value = storage->runs[r * GROUP + group.thread].value;
    FOR_RUN(j) {
      const bool is_head = HAS_BIT(held->kept[r], j);
      const Item item = held->items[r][j], earlier = is_head ? fresh.value : value;
      if (is_inside(RUN_START(r, 0) + j, group.thread, tile.count))
        value = is_head && !(fresh.state & SOME) ? item : operator(env, earlier, item);
      held->items[r][j] = EXCLUSIVE ? earlier : value;
    }
  }
  store_turned(env, tile.start, tile.count, group.thread, held, storage->turned);
}

#endif
#endif

// A tile looks back only as far as its first segment reaches. Groups past the last tile check the
// offsets.
KERNEL fold_tiles(all, published) {
  OPEN_GROUP;
  local TileStorage storage;
  const uint tiles = DIVIDE_UP(all.len, TILE);
  if (get_group_id(0) >= tiles) {
    check_part(env, all, get_group_id(0) - tiles);
    return;
  }
  prefetch_tile(env, all.len);
  FOR_TICKETS(number, TICKET_COUNTER, tiles) {
    HeldItems held;
    Tile tile;
    Total before, earlier;
    FOR_ATTEMPTS(attempt, number) {
      tile = open_tile(env, group, all, (ulong)attempt.tile * TILE, &storage, &held);
      const Total total = reduce_tile(env, group, &held, tile.count, storage.runs, &before);
      announce(group, published, attempt.tile, total);
#if REDUCE
      // Only one segment has to wait, and a stand-in stores none.
      if (attempt.tile != number)
        tile.end_cut = tile.first_cut;
      reduce_cuts(env, group, tile, &storage, before, ZERO_OF(Total),
                  tile.opening < tile.start ? tile.first_cut : 0);
#endif
      const uint reach = attempt.tile - (uint)(tile.opening / TILE);
      earlier = look_back_over(env, group, published, &attempt, total, reach);
    }
    const Total carry = tile.opening < tile.start ? earlier : ZERO_OF(Total);
#if REDUCE
    if (get_local_id(0) == 0 && storage.open_part.state)
      store(env, tile.first_cut - 1, combine(env, carry, storage.open_part).value);
#else
    scan_heads(env, group, tile, &held, &storage, before, carry);
#endif
  }
}
