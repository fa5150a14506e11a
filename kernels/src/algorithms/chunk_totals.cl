// The totals of contiguous chunks of a sequence, and the scan of those totals: all of a reduction,
// and the first steps of a scan or selection in which no work-group waits for another.
//
// Expects: COMMUTATIVE; `deliver(env, Total, Outcome)`, which is called with the total of
// everything. An engine that has a quicker `total_chunk` defines it as a macro.

#ifdef total_chunk
#elif CPU

// Independent totals, which the compiler turns into vectors.
#define LANES (sizeof(Total) <= 4 ? 32 : sizeof(Total) <= 8 ? 16 : 1)
// Vectors would have to gather such items, which is several times slower.
#define COUNTS_WIDE_ITEMS (sizeof(Item) > 16 && LANES > 1)

INLINE Total lifted(Env *env, ulong index) {
  Item item;
  const bool kept = load(env, index, &item);
  return lift(env, item, kept);
}

// The same index, in a form that shows the compiler that it and those near it are not 0. Stages
// that look at the item before then need no test.
INLINE ulong past_zero(ulong index) { return ((index - 1) & LONG_MAX >> 1) + 1; }

INLINE Total total_block(Env *env, ulong start, ulong end) {
  Total total = lifted(env, start++);
#if COMMUTATIVE
  if (COUNTS_WIDE_ITEMS) {
    NO_VECTORS for (; start < end; start++) {
      total = combine(env, total, lifted(env, past_zero(start)));
    }
  } else if (end - start >= LANES) {
    Total lanes[LANES];
    UNROLL for (uint lane = 0; lane < LANES; lane++) lanes[lane] = lifted(env, start + lane);
    for (start += LANES; start + LANES <= end; start += LANES) {
      // PoCL 7.1 vectorises only loops.
      IN_VECTORS(Total) NO_UNROLL for (uint lane = 0; lane < LANES; lane++) {
        lanes[lane] = combine(env, lanes[lane], lifted(env, past_zero(start) + lane));
      }
    }
    UNROLL for (uint lane = 0; lane < LANES; lane++) total = combine(env, total, lanes[lane]);
  }
#endif
#if !COMMUTATIVE && !ROUNDS
  IN_VECTORS(Total)
#endif
  for (; start < end; start++)
    total = combine(env, total, lifted(env, start));
  return total;
}

INLINE Total total_chunk(Env *env, Group group, ulong start, ulong end, local Total *runs) {
  Total total = ZERO_OF(Total);
  FOR_BLOCKS(from, to, start, end, (LONG_BLOCK - 1) * (COMMUTATIVE ? LANES : 1) + 1) {
    const Total next = total_block(env, from, to);
    total = from == start ? next : combine(env, total, next);
  }
  return total;
}

#elif COMMUTATIVE

INLINE Total held_total(Env *env, const HeldItems *held, uint thread, uint count) {
  Total total = run_total(env, held, 0, thread, count);
  FOR_RUNS(r) {
    if (r > 0 && (count == TILE || is_inside(RUN_START(r, 0), thread, count)))
      total = combine(env, total, run_total(env, held, r, thread, count));
  }
  return total;
}

// Each work-item folds its own items, whatever their order, so the loop needs no barrier.
INLINE Total total_chunk(Env *env, Group group, ulong start, ulong end, local Total *runs) {
  Total total = ZERO_OF(Total);
  for (ulong tile = start; tile < end; tile += TILE) {
    const uint count = tile_count(tile, end);
    HeldItems held;
    Total next;
    if (is_whole(env, count)) {
      load_whole_tile(env, tile, group.thread, &held);
      next = held_total(env, &held, group.thread, TILE);
    } else if (group.thread * RUN < count) {
      load_ragged_tile(env, tile, count, group.thread, &held);
      next = held_total(env, &held, group.thread, count);
    } else {
      break;
    }
    total = tile == start ? next : combine(env, total, next);
  }
  return reduce_group(env, group, total, min(DIVIDE_UP(tile_count(start, end), RUN), (uint)GROUP));
}

#else

INLINE Total total_chunk(Env *env, Group group, ulong from, ulong end, local Total *runs) {
  Total total = ZERO_OF(Total);
  FOR_TILES(from, end, group.thread) {
    Total before;
    const Total next = reduce_tile(env, group, &held, count, runs, &before);
    total = start == from ? next : combine(env, total, next);
  }
  return total;
}

#endif

// Only a length on the device leaves a chunk empty. Its total is that of an item that was dropped.
#define CHUNK_TOTAL(runs)                                                                          \
  (DEVICE_LENGTH && chunks.len == 0 ? lift(env, ZERO_OF(Item), false)                              \
                                    : total_chunk(env, group, chunk_start, chunk_end, runs))

// All in one launch: the group that ends last folds the totals, in the order of their chunks.
KERNEL total_in_one_pass(chunks, published, outcome) {
  OPEN_GROUP;
  OPEN_CHUNK(chunks);
  local Total runs[COMMUTATIVE ? 1 : TILE_RUNS];
  local uint ticket;
  const uint groups = chunks.count;
  Total total = CHUNK_TOTAL(runs);
  bool is_last = true;
  if (groups > 1) {
    if (group.thread == 0)
      publish(published, get_group_id(0), total);
    is_last = take_ticket(TICKET_COUNTER, groups, &ticket) == groups - 1;
    const uint awaited = is_last ? groups : 0;
    DEAL_TOTALS(awaited, k, await_entry(published, k));
    total = all;
  }
  if (group.thread == 0 && is_last)
    deliver(env, total, outcome);
}

KERNEL total_chunks(chunks, totals, outcome) {
  OPEN_GROUP;
  OPEN_CHUNK(chunks);
  local Total runs[CPU || COMMUTATIVE ? 1 : TILE_RUNS];
  const Total total = CHUNK_TOTAL(runs);
  if (group.thread == 0) {
    totals[get_group_id(0)] = total;
    if (chunks.count == 1)
      deliver(env, total, outcome);
  }
}

// One work-group. Leaves the inclusive scan in `totals`, if SCAN_TOTALS asks for it.
KERNEL scan_totals(chunks, totals, outcome) {
  const uint count = chunks.count;
#if CPU && ROUNDS
  // Short chunks are many, so their totals go in blocks too.
  for (uint from = 0; from < count; from += CHAIN) {
    Total own = totals[from];
    for (uint k = from; k < min(from + CHAIN, count); k++) {
      own = k == from ? own : combine(env, own, totals[k]);
      totals[k] = from == 0 ? own : combine(env, totals[from - 1], own);
    }
  }
  deliver(env, totals[count - 1], outcome);
#else
  OPEN_GROUP;
  DEAL_TOTALS(count, k, totals[k]);
  if (group.thread == 0)
    deliver(env, all, outcome);
#if SCAN_TOTALS
  for (uint k = first; k < last; k++) {
    before = k == 0 ? totals[0] : combine(env, before, totals[k]);
    if (k > 0)
      totals[k] = before;
  }
#endif
#endif
}
