// An ordered scan over the runs of a tile.
//
// Expects: tile.cl and group_scan.cl; `Total lift(env, Item, bool kept)`; COUNTS_KEPT, if that is
// `kept`.
//
// The items stay in registers. Only each run's total goes to local memory, where a work-item rakes
// over RUNS neighbouring ones. An odd RUNS keeps the rakes in different banks.

#define TILE_RUNS (GROUP * RUNS)

INLINE Total run_total(Env *env, const HeldItems *held, uint r, uint thread, uint count) {
#ifdef COUNTS_KEPT
  if (RUN > 4)
    return popcount(held->kept[r]);
#endif
  Total total = lift(env, held->items[r][0], HAS_BIT(held->kept[r], 0));
  FOR_RUN(j) {
    if (j > 0 && (count == TILE || is_inside(RUN_START(r, 0) + j, thread, count)))
      total = combine(env, total, lift(env, held->items[r][j], HAS_BIT(held->kept[r], j)));
  }
  return total;
}

// Gives the tile's total, and in `before` that of the rakes before this work-item's.
INLINE Total reduce_tile(Env *env, Group group, const HeldItems *held, uint count,
                         local Total *runs, Total *before) {
  FOR_RUNS(r)
    runs[r * GROUP + group.thread] = run_total(env, held, r, group.thread, count);
  SYNC();
  const uint run_count = DIVIDE_UP(count, RUN), first = group.thread * RUNS;
  Total total = runs[first];
  FOR_RUNS(r) {
    if (r > 0 && first + r < run_count)
      total = combine(env, total, runs[first + r]);
  }
  return scan_group(env, group, total, DIVIDE_UP(run_count, RUNS), before);
}

// After reduce_tile, replaces each run's total by the total of all before it, starting from `seed`.
// Without a seed, the first run's entry means nothing.
INLINE void prefix_runs(Env *env, Group group, uint count, local Total *runs, Total before,
                        bool has_seed, Total seed) {
  const uint run_count = DIVIDE_UP(count, RUN), first = group.thread * RUNS;
  Total total = group.thread == 0 ? seed : before;
  if (has_seed && group.thread > 0 && first < run_count)
    total = combine(env, seed, before);
  FOR_RUNS(r) {
    if (first + r < run_count) {
      const Total next = runs[first + r];
      runs[first + r] = total;
      total = r == 0 && first == 0 && !has_seed ? next : combine(env, total, next);
    }
  }
  SYNC();
}
