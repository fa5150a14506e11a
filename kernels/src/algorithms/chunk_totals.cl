// The totals of contiguous chunks of a sequence, and the scan of those totals: all of a reduction,
// and the first steps of a scan or selection in which no work-group waits for another.
//
// Expects: tile_scan.cl; board.cl if SINGLE_PASS; COMMUTATIVE; `deliver(env, Total,
// RESULT_PARAMETERS)`, which is called once with the total of everything. An engine that has a
// quicker `total_chunk` defines it as a macro.

#ifdef total_chunk
#elif CPU

// Independent totals, which the compiler turns into vectors.
#define LANES (sizeof(Total) <= 4 ? 32 : sizeof(Total) <= 8 ? 16 : 1)

INLINE Total lifted(Env *env, ulong index) {
  Item item;
  const bool kept = load(env, index, &item);
  return lift(env, item, kept);
}

INLINE Total total_block(Env *env, ulong start, ulong end) {
  Total total = lifted(env, start++);
#if COMMUTATIVE
  if (end - start >= LANES) {
    Total lanes[LANES];
    UNROLL for (uint lane = 0; lane < LANES; lane++) lanes[lane] = lifted(env, start + lane);
    for (start += LANES; start + LANES <= end; start += LANES) {
      // PoCL 7.1 vectorises only loops.
      NO_UNROLL for (uint lane = 0; lane < LANES; lane++) {
        lanes[lane] = combine(env, lanes[lane], lifted(env, start + lane));
      }
    }
    UNROLL for (uint lane = 0; lane < LANES; lane++) total = combine(env, total, lanes[lane]);
  }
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

INLINE Total share_total(Env *env, const Share *share, uint thread, uint count) {
  Total total = run_total(env, share, 0, thread, count);
  FOR_RUNS(r) {
    if (r > 0 && (count == TILE || RUN_START(r, thread) < count))
      total = combine(env, total, run_total(env, share, r, thread, count));
  }
  return total;
}

// Each work-item folds its own items, whatever their order, so the loop needs no barrier.
INLINE Total total_chunk(Env *env, Group group, ulong start, ulong end, local Total *runs) {
  Total total = ZERO_OF(Total);
  for (ulong tile = start; tile < end; tile += TILE) {
    const uint count = tile_count(tile, end);
    Share share;
    Total next;
    if (is_whole(env, count)) {
      load_whole_tile(env, tile, group.thread, &share);
      next = share_total(env, &share, group.thread, TILE);
    } else if (group.thread * RUN < count) {
      load_ragged_tile(env, tile, count, group.thread, &share);
      next = share_total(env, &share, group.thread, count);
    } else {
      break;
    }
    total = tile == start ? next : combine(env, total, next);
  }
  return reduce_group(env, group, total, min(DIVIDE_UP(tile_count(start, end), RUN), (uint)GROUP));
}

#else

INLINE Total total_chunk(Env *env, Group group, ulong start, ulong end, local Total *runs) {
  Total total = ZERO_OF(Total);
  for (ulong tile = start; tile < end; tile += TILE) {
    Share share;
    Total before;
    load_tile(env, tile, tile_count(tile, end), group.thread, &share);
    const Total next = reduce_tile(env, group, &share, tile_count(tile, end), runs, &before);
    total = tile == start ? next : combine(env, total, next);
  }
  return total;
}

#endif

#if SINGLE_PASS

// All in one launch: the group that ends last folds the totals, in the order of their chunks.
KERNEL total_in_one_pass(ENV_PARAMETERS, ulong len, ulong chunk, BOARD_PARAMETERS,
                         RESULT_PARAMETERS) {
  OPEN_ENV;
  OPEN_GROUP;
  OPEN_CHUNK(len, chunk);
  local Total runs[COMMUTATIVE ? 1 : TILE_RUNS];
  local uint ticket;
  const uint groups = get_num_groups(0);
  Total total = total_chunk(env, group, chunk_start, chunk_end, runs);
  bool is_last = true;
  if (groups > 1) {
    if (group.thread == 0)
      publish(BOARD_ARGUMENTS, get_group_id(0), total);
    is_last = take_ticket((global uint *)board, &ticket) == groups - 1;
    const uint count = is_last ? groups : 0, each = DIVIDE_UP(groups, GROUP);
    const uint first = min(group.thread * each, count), last = min(first + each, count);
    for (uint k = first; k < last; k++) {
      const Total next = await_entry(BOARD_ARGUMENTS, k);
      total = k == first ? next : combine(env, total, next);
    }
    total = reduce_group(env, group, total, DIVIDE_UP(count, each));
  }
  if (group.thread == 0 && is_last)
    deliver(env, total, RESULT_ARGUMENTS);
}

#else

KERNEL total_chunks(ENV_PARAMETERS, ulong len, ulong chunk, global Total *totals,
                    RESULT_PARAMETERS) {
  OPEN_ENV;
  OPEN_GROUP;
  OPEN_CHUNK(len, chunk);
  local Total runs[CPU || COMMUTATIVE ? 1 : TILE_RUNS];
  const Total total = total_chunk(env, group, chunk_start, chunk_end, runs);
  if (group.thread == 0) {
    totals[get_group_id(0)] = total;
    if (get_num_groups(0) == 1)
      deliver(env, total, RESULT_ARGUMENTS);
  }
}

// One work-group. Leaves the inclusive scan in `totals`, if SCAN_TOTALS asks for it.
KERNEL scan_totals(ENV_PARAMETERS, uint count, global Total *totals, RESULT_PARAMETERS) {
  OPEN_ENV;
#if CPU && ROUNDS
  // Short chunks are many, so their totals go in blocks too.
  for (uint from = 0; from < count; from += CHAIN) {
    Total own = totals[from];
    for (uint k = from; k < min(from + CHAIN, count); k++) {
      own = k == from ? own : combine(env, own, totals[k]);
      totals[k] = from == 0 ? own : combine(env, totals[from - 1], own);
    }
  }
  deliver(env, totals[count - 1], RESULT_ARGUMENTS);
#else
  OPEN_GROUP;
  const uint each = DIVIDE_UP(count, GROUP);
  const uint first = min(group.thread * each, count), last = min(first + each, count);
  Total total = totals[first < last ? first : 0], before;
  for (uint k = first + 1; k < last; k++)
    total = combine(env, total, totals[k]);
  total = scan_group(env, group, total, DIVIDE_UP(count, each), &before);
  if (group.thread == 0)
    deliver(env, total, RESULT_ARGUMENTS);
#if SCAN_TOTALS
  for (uint k = first; k < last; k++) {
    before = k == 0 ? totals[0] : combine(env, before, totals[k]);
    if (k > 0)
      totals[k] = before;
  }
#endif
#endif
}

#endif
