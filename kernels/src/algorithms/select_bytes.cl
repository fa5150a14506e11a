// The steps of select_staged.cl for a split of bytes, each of which would take a register there.
// Here they wait in local memory as they came, and then stay four to a word.

#if SPLITS_BYTES

// As `load_tile`, but it leaves only the bits in `held`. The whole group calls it.
INLINE uint load_bytes(Env *env, ulong start, ulong end, uint thread, HeldItems *held,
                       local Staged *staged) {
  const uint count = tile_count(start, end);
  SYNC();
  if (is_whole(env, count)) {
    FOR_RUNS(r) {
      RUN_UNION(Item, uint4) run;
      held->kept[r] = load_run(env, start + thread * RUN + RUN_START(r, 0), run.items);
      staged->words[r * GROUP + thread] = run.words[0];
    }
  } else {
    FOR_RUNS(r) {
      held->kept[r] = 0;
      NO_UNROLL for (uint j = 0; j < RUN && RUN_START(r, thread) + j < count; j++) {
        Item item;
        held->kept[r] |= (uint)load(env, start + RUN_START(r, thread) + j, &item) << j;
        staged->items[RUN_START(r, thread) + j] = item;
      }
    }
  }
  return count;
}

INLINE void stage_bytes(Env *env, Group group, const HeldItems *held, uint count, local Total *runs,
                        Total before, uint kept, local Staged *staged) {
  uint4 own[RUNS];
  FOR_RUNS(r)
    own[r] = staged->words[r * GROUP + group.thread];
  prefix_runs(env, group, count, runs, before, true, 0);
  FOR_RUNS(r) {
    const uint words[4] = {own[r].x, own[r].y, own[r].z, own[r].w};
    local uchar *place = (local uchar *)staged + min(runs[r * GROUP + group.thread], (Total)TILE);
    FOR_RUN(j) {
      if (HAS_BIT(held->kept[r], j))
        *place++ = words[j / 4] >> j % 4 * 8;
    }
  }
  SYNC();
}

// In whole runs, but for the bytes before the first and after the last.
INLINE void store_bytes(Env *env, Group group, ulong start, uint loaded, uint kept, ulong earlier,
                        ulong capacity, local const Staged *staged) {
  const uint count = min((ulong)kept, sub_sat(capacity, earlier)), thread = group.thread;
  const uint head = env->aligned ? min(-(uint)earlier % 16, count) : count,
             runs = (count - head) / 16;
  _Pragma("unroll 2") for (uint k = thread; k < runs; k += GROUP) {
    const uint4 low = staged->words[k], high = staged->words[k + 1];
    uint words[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    UNROLL for (uint w = 0; w < 6; w++) words[w] = head & 8 ? words[w + 2] : words[w];
    UNROLL for (uint w = 0; w < 5; w++) words[w] = head & 4 ? words[w + 1] : words[w];
    RUN_UNION(Item, uint) run;
    UNROLL for (uint w = 0; w < 4; w++) {
      run.words[w] = upsample(words[w + 1], words[w]) >> head % 4 * 8;
    }
    store_run(env, earlier + head + 16 * k, run.items);
  }
  for (uint k = thread; k < count - 16 * runs; k += GROUP) {
    const uint place = k < head ? k : k + 16 * runs;
    store(env, earlier + place, staged->items[place]);
  }
}

#define load_tile(env, start, end, thread, held) load_bytes(env, start, end, thread, held, &staged)
#define stage_tile stage_bytes
#define store_staged store_bytes

#endif
