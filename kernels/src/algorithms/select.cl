// Packs the kept items of a sequence, in order, and reports their number. None is stored at
// `capacity` or beyond.
//
// Expects: tile_scan.cl, with a sink; store_rejected, a sink with room
// for every item, if the others are to be packed too. With CUTS, that sink takes instead the number
// of items that were kept before each of them.

#if defined(store_rejected) && !CUTS
#define STAGES_REJECTED
#endif

#if CUTS
#define REJECTED(item, place) (place)
#else
#define REJECTED(item, place) (item)
#endif

// Once a tile's items are stored, its cuts go through the same memory.
#define CUT_TURNS (sizeof(Item) == 1 ? 2 : 1)
#define CUT_ROOM DIVIDE_UP(TILE, CUT_TURNS)

typedef union {
  Item items[TILE];
  ushort cuts[CUTS ? CUT_ROOM : 1];
} Staged;

// Items past the end are not kept, and add nothing. So every tile is counted as if it were whole.
#define count_kept(before) reduce_tile(env, group, &held, TILE, runs, before)

// Lines up the tile's kept items in `staged`, with the others behind them if they are wanted.
INLINE void stage_tile(Env *env, Group group, const HeldItems *held, uint count, local Total *runs,
                       Total before, uint kept, local Item *staged) {
  prefix_runs(env, group, count, runs, before, true, 0);
  FOR_RUNS(r) {
    uint place = runs[r * GROUP + group.thread];
    FOR_RUN(j) {
      if (HAS_BIT(held->kept[r], j))
        staged[place++] = held->items[r][j];
#ifdef STAGES_REJECTED
      else if (RUN_START(r, group.thread) + j < count)
        staged[kept + RUN_START(r, group.thread) + j - place] = held->items[r][j];
#endif
    }
  }
  SYNC();
}

// `earlier` items were kept before this tile, which starts at `start`.
INLINE void store_staged(Env *env, Group group, ulong start, uint count, uint kept, ulong earlier,
                         ulong capacity, local const Item *staged) {
  const uint fitting = min((ulong)kept, capacity - min(earlier, capacity));
  // The stores of 32 neighbours start at a multiple of 32 items.
  const uint skew = (uint)earlier % (GROUP < 32 ? 1 : 32);
  const uint first = group.thread - skew + (group.thread < skew ? GROUP : 0);
  _Pragma("unroll 4") for (uint k = first; k < fitting; k += GROUP) {
    store(env, earlier + k, staged[k]);
  }
#ifdef STAGES_REJECTED
  _Pragma("unroll 4") for (uint k = group.thread; kept + k < count; k += GROUP) {
    store_rejected(env, start - earlier + k, staged[kept + k]);
  }
#endif
}

// It follows `store_staged`.
INLINE void store_cuts(Env *env, Group group, const HeldItems *held, ulong start, uint count,
                       uint kept, ulong earlier, local const Total *runs, local ushort *cuts) {
#if CUTS
  NO_UNROLL for (uint first = 0; first < count - kept; first += CUT_ROOM) {
    SYNC();
    FOR_RUNS(r) {
      const uint run = RUN_START(r, group.thread), inside = min(sub_sat(count, run), (uint)RUN);
      uint cut = run - (uint)runs[r * GROUP + group.thread];
      for (uint left = ~held->kept[r] & ((1u << inside) - 1); left; left &= left - 1, cut++) {
        if (cut - first < CUT_ROOM)
          cuts[cut - first] = run + (31 - clz(left & -left)) - cut;
      }
    }
    SYNC();
    const uint staged = min(count - kept - first, (uint)CUT_ROOM);
    _Pragma("unroll 4") for (uint k = group.thread; k < staged; k += GROUP) {
      store_rejected(env, start - earlier + first + k, earlier + cuts[k]);
    }
  }
#endif
}

KERNEL select_tiles(len, capacity, published, outcome) {
  OPEN_GROUP;
  local Total runs[TILE_RUNS];
  local Staged staged;
  prefetch_tile(env, len);
  FOR_TICKETS(tile, TICKET_COUNTER, TILES_OF(len)) {
    const ulong start = (ulong)tile * TILE;
    HeldItems held;
    Total before, kept, found;
    uint count;
    FOR_ATTEMPTS(attempt, tile) {
      count = load_tile(env, (ulong)attempt.tile * TILE, len, group.thread, &held);
      kept = count_kept(&before);
      announce(group, published, attempt.tile, kept);
      stage_tile(env, group, &held, count, runs, before, kept, staged.items);
      found = look_back(env, group, published, &attempt, kept);
    }
    const Total earlier = tile > 0 ? found : 0;
    if (group.thread == 0 && start + count == len)
      report_count(env, outcome, earlier + kept); // First, since it may have far to go.
    store_staged(env, group, start, count, kept, earlier, capacity, staged.items);
    store_cuts(env, group, &held, start, count, kept, earlier, runs, staged.cuts);
  }
}

// `totals` holds the inclusive scan of the chunks' counts.
KERNEL select_chunks(chunks, capacity, totals) {
  OPEN_GROUP;
  OPEN_CHUNK(chunks);
  ulong place = chunk_start > 0 ? totals[get_group_id(0) - 1] : 0;
  const ulong limit = min((ulong)totals[get_group_id(0)], capacity);
#if CPU && defined(store_rejected)
  // While both parts have room, every item goes to both, as below.
  const ulong rejected_limit = chunk_end - totals[get_group_id(0)];
  ulong index = chunk_start;
  for (; place < limit && index - place < rejected_limit; index++) {
    Item item;
    const bool kept = load(env, index, &item);
    store(env, place, item);
    store_rejected(env, index - place, REJECTED(item, place));
    place += kept;
  }
  for (; index < chunk_end; index++) {
    Item item;
    if (!load(env, index, &item))
      store_rejected(env, index - place, REJECTED(item, place));
    else if (place++ < limit)
      store(env, place - 1, item);
  }
#elif CPU
  // Every item is stored, and the next overwrites it unless it was kept: no branch to mispredict.
  for (ulong index = chunk_start; index < chunk_end && place < limit; index++) {
    Item item;
    const bool kept = load(env, index, &item);
    store(env, place, item);
    place += kept;
  }
#else
  local Total runs[TILE_RUNS];
  local Staged staged;
  FOR_TILES(chunk_start, chunk_end, group.thread) {
    Total before;
    const Total kept = count_kept(&before);
    stage_tile(env, group, &held, count, runs, before, kept, staged.items);
    store_staged(env, group, start, count, kept, place, limit, staged.items);
    store_cuts(env, group, &held, start, count, kept, place, runs, staged.cuts);
    place += kept;
  }
#endif
  // A predicate that reads a NaN's sign may keep fewer than it counted, or more. The gap must not
  // show what the memory held before.
#ifdef store_rejected
  for (ulong surplus = totals[get_group_id(0)] + group.thread; surplus < place; surplus += GROUP)
    store_rejected(env, chunk_end - 1 - surplus, REJECTED(ZERO_OF(Item), limit));
#endif
  for (place += group.thread; place < limit; place += GROUP)
    store(env, place, ZERO_OF(Item));
}
