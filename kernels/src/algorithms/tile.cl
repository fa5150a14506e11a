// Moves a tile between a sequence and the registers of a work-group.
//
// Expects: Item, load and load_run; RUNS, the runs of each work-item; store and store_run, if the
// engine has a sink.
//
// Run `r` of work-item `t` is run `r * GROUP + t` of the tile, so neighbours touch neighbouring
// memory.

#define TILE (GROUP * RUNS * RUN)
#define FOR_RUNS(r) UNROLL for (uint r = 0; r < RUNS; r++)
#define RUN_START(r, thread) (((r)*GROUP + (thread)) * RUN)

typedef struct {
  Item items[RUNS][RUN];
  uint kept[RUNS]; // One bit an item. Those past the end are not kept.
} Share;

INLINE uint tile_count(ulong start, ulong end) { return (uint)min(end - start, (ulong)TILE); }

INLINE bool is_whole(Env *env, uint count) { return count == TILE && env->aligned; }

INLINE void load_whole_tile(Env *env, ulong start, uint thread, Share *share) {
  FOR_RUNS(r)
    share->kept[r] = load_run(env, start + thread * RUN + RUN_START(r, 0), share->items[r]);
}

INLINE void load_ragged_tile(Env *env, ulong start, uint count, uint thread, Share *share) {
  FOR_RUNS(r) {
    share->kept[r] = 0;
    FOR_RUN(j) {
      const uint place = RUN_START(r, 0) + j;
      share->items[r][j] = ZERO_OF(Item);
      if (thread * RUN + place < count)
        share->kept[r] |= (uint)load(env, start + thread * RUN + place, &share->items[r][j]) << j;
    }
  }
}

INLINE void load_tile(Env *env, ulong start, uint count, uint thread, Share *share) {
  if (is_whole(env, count))
    load_whole_tile(env, start, thread, share);
  else
    load_ragged_tile(env, start, count, thread, share);
}

#ifdef store_run
// Stores the kept items where they were loaded.
INLINE void store_tile(Env *env, ulong start, uint count, uint thread, const Share *share) {
  if (!FILTERED && is_whole(env, count)) {
    FOR_RUNS(r)
      store_run(env, start + thread * RUN + RUN_START(r, 0), share->items[r]);
    return;
  }
  FOR_RUNS(r)
    FOR_RUN(j) {
      const uint place = RUN_START(r, 0) + j;
      if (FILTERED ? HAS_BIT(share->kept[r], j) : thread * RUN + place < count)
        store(env, start + thread * RUN + place, share->items[r][j]);
    }
}
#endif
