// Packs the kept items of a sequence, in order, and reports their number. None is stored at
// `capacity` or beyond.
//
// Expects: tile_scan.cl, with a sink; store_rejected, a sink with room for every item, if the
// others are to be packed too. With CUTS, that sink takes instead the number of items that were
// kept before each of them.

#if CUTS
#define REJECTED(item, place) (place)
#else
#define REJECTED(item, place) (item)
#endif

// Items past the end are not kept, and add nothing. So every tile is counted as if it were whole.
#define count_kept(before) reduce_tile(env, group, &held, TILE, runs, before)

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
      stage_tile(env, group, &held, count, runs, before, kept, &staged);
      found = look_back(env, group, published, &attempt, kept);
    }
    const Total earlier = tile > 0 ? found : 0;
    if (group.thread == 0 && start + count == len)
      report_count(env, outcome, earlier + kept); // First, since it may have far to go.
    store_staged(env, group, start, count, kept, earlier, capacity, &staged);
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
    stage_tile(env, group, &held, count, runs, before, kept, &staged);
    store_staged(env, group, start, count, kept, place, limit, &staged);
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
