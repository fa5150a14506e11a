// Takes the items of a selection's tile through local memory, so that they are stored side by side.
//
// Expects: what select.cl does.

#if defined(store_rejected) && !CUTS
#define STAGES_REJECTED
#endif

#define SPLITS_BYTES (CUTS && RUN == 16)

// Once a tile's items are stored, its cuts go through the same memory.
#define CUT_TURNS (sizeof(Item) == 1 ? 2 : 1)
#define CUT_ROOM DIVIDE_UP(TILE, CUT_TURNS)

typedef union {
  Item items[TILE];
  ushort cuts[CUTS ? CUT_ROOM : 1];
  uint4 words[SPLITS_BYTES ? TILE / 16 + 1 : 1];
} Staged;

// Lines up the tile's kept items in `staged`, with the others behind them if they are wanted.
INLINE void stage_tile(Env *env, Group group, const HeldItems *held, uint count, local Total *runs,
                       Total before, uint kept, local Staged *staged) {
  prefix_runs(env, group, count, runs, before, true, 0);
  FOR_RUNS(r) {
    uint place = runs[r * GROUP + group.thread];
    FOR_RUN(j) {
      if (HAS_BIT(held->kept[r], j))
        staged->items[place++] = held->items[r][j];
#ifdef STAGES_REJECTED
      else if (RUN_START(r, group.thread) + j < count)
        staged->items[kept + RUN_START(r, group.thread) + j - place] = held->items[r][j];
#endif
    }
  }
  SYNC();
}

// `earlier` items were kept before this tile, which starts at `start`.
INLINE void store_staged(Env *env, Group group, ulong start, uint count, uint kept, ulong earlier,
                         ulong capacity, local const Staged *staged) {
  const uint fitting = min((ulong)kept, capacity - min(earlier, capacity));
  // The stores of 32 neighbours start at a multiple of 32 items.
  const uint skew = (uint)earlier % (GROUP < 32 ? 1 : 32);
  const uint first = group.thread - skew + (group.thread < skew ? GROUP : 0);
  _Pragma("unroll 4") for (uint k = first; k < fitting; k += GROUP) {
    store(env, earlier + k, staged->items[k]);
  }
#ifdef STAGES_REJECTED
  _Pragma("unroll 4") for (uint k = group.thread; kept + k < count; k += GROUP) {
    store_rejected(env, start - earlier + k, staged->items[kept + k]);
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
