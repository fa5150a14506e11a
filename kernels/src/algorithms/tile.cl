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

// The items of a tile that one work-item holds.
typedef struct {
  Item items[RUNS][RUN];
  uint kept[RUNS]; // One bit an item. Those past the end are not kept.
} HeldItems;

INLINE uint tile_count(ulong start, ulong end) { return (uint)min(end - start, (ulong)TILE); }

// Whether a work-item's item at `place`, from its first, is among `count`. In this form the test of
// each item is against a constant, which is quick to compile.
INLINE bool is_inside(uint place, uint thread, uint count) {
  return (int)place < (int)count - (int)(thread * RUN);
}

INLINE bool is_whole(Env *env, uint count) { return count == TILE && env->aligned; }

INLINE void load_whole_tile(Env *env, ulong start, uint thread, HeldItems *held) {
  FOR_RUNS(r)
    held->kept[r] = load_run(env, start + thread * RUN + RUN_START(r, 0), held->items[r]);
}

INLINE void load_ragged_tile(Env *env, ulong start, uint count, uint thread, HeldItems *held) {
  FOR_RUNS(r) {
    held->kept[r] = 0;
    FOR_RUN(j) {
      const uint place = RUN_START(r, 0) + j;
      held->items[r][j] = ZERO_OF(Item);
      if (is_inside(place, thread, count))
        held->kept[r] |= (uint)load(env, start + thread * RUN + place, &held->items[r][j]) << j;
    }
  }
}

// Loads the tile at `start` of the items before `end`, and gives the number of its items.
INLINE uint load_tile(Env *env, ulong start, ulong end, uint thread, HeldItems *held) {
  const uint count = tile_count(start, end);
  if (is_whole(env, count))
    load_whole_tile(env, start, thread, held);
  else
    load_ragged_tile(env, start, count, thread, held);
  return count;
}

// Shorter inputs may be in the cache already.
#define LEAST_PREFETCHED (24 << 20)
INLINE void prefetch_tile(Env *env, ulong len) {
#if CLKIT_PTX && !DEVICE_LENGTH
  const ulong start = (get_group_id(0) + TILES_AHEAD) * (ulong)TILE;
  if (start < len && len >= LEAST_PREFETCHED / sizeof(Item))
    load_ahead(env, start, tile_count(start, len));
#endif
}

// Loads each tile of a range in turn into `held`: `count` items from `start` on.
#define FOR_TILES(from, to, thread)                                                                \
  HeldItems held;                                                                                  \
  uint count;                                                                                      \
  for (ulong start = (from);                                                                       \
       start < (to) && (count = load_tile(env, start, to, thread, &held), true); start += TILE)

#ifdef store_run
// Stores the kept items where they were loaded.
INLINE void store_tile(Env *env, ulong start, uint count, uint thread, const HeldItems *held) {
  if (!FILTERED && is_whole(env, count)) {
    FOR_RUNS(r)
      store_run(env, start + thread * RUN + RUN_START(r, 0), held->items[r]);
    return;
  }
  FOR_RUNS(r)
    FOR_RUN(j) {
      const uint place = RUN_START(r, 0) + j;
      if (FILTERED ? HAS_BIT(held->kept[r], j) : is_inside(place, thread, count))
        store(env, start + thread * RUN + place, held->items[r][j]);
    }
}

// The items of one run of each work-item, if runs are so long that single stores would scatter.
#define TURNED (RUN > 2 ? GROUP * RUN : 1)

// As `store_tile` without a filter. Where runs cannot be moved whole, neighbouring work-items store
// neighbouring items. The whole group calls it.
INLINE void store_turned(Env *env, ulong start, uint count, uint thread, const HeldItems *held,
                         local Item *turned) {
  if (TURNED == 1 || is_whole(env, count)) {
    store_tile(env, start, count, thread, held);
    return;
  }
  FOR_RUNS(r) {
    FOR_RUN(j)
      turned[thread * RUN + j] = held->items[r][j];
    // In place, the stores overwrite what other work-items loaded.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint end = min(sub_sat(count, (uint)RUN_START(r, 0)), (uint)TURNED);
    _Pragma("unroll 4") for (uint k = thread; k < end; k += GROUP) {
      store(env, start + RUN_START(r, 0) + k, turned[k]);
    }
    SYNC();
  }
}
#endif
