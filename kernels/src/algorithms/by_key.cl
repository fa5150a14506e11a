// The first key and the total of the values of each run of equal keys, packed in order, and the
// number of runs. Nothing is stored at `capacity` or beyond.
//
// Expects: by_key_operator.cl and tile_scan.cl; the sinks store_key
// and store_value.
//
// A head stores its own key, and the total of the run that it ends. The last total is stored apart.

INLINE void store_head(Env *env, ulong place, Key key, Value ended) {
  store_key(env, place, key);
  if (place > 0)
    store_value(env, place - 1, ended);
}

INLINE void store_last(Env *env, Total everything, ulong capacity) {
  if (everything.heads > 0 && everything.heads <= capacity)
    store_value(env, everything.heads - 1, everything.value);
}

#if CPU

// Adds an item to `total`, and says whether more heads are to come before `limit`.
INLINE bool take_item(Env *env, ulong index, Total *total, ulong limit) {
  Item item;
  if (!load(env, index, &item)) {
    total->value = operator(env, total->value, item.f1);
    return true;
  }
  store_head(env, total->heads, item.f0, total->value);
  total->value = item.f1;
  return ++total->heads < limit;
}

#else

typedef struct {
  Key keys[TILE];
  Value ended[TILE]; // As far as the run lies in this tile.
  uint starts_with_head;
} Heads;

// Lines up the tile's heads. It goes on from reduce_tile, and needs nothing from earlier tiles.
INLINE void stage_heads(Env *env, Group group, const HeldItems *held, uint count, local Total *runs,
                        Total before, local Heads *heads) {
  prefix_runs(env, group, count, runs, before, false, ZERO_OF(Total));
  if (group.thread == 0)
    heads->starts_with_head = HAS_BIT(held->kept[0], 0);
  FOR_RUNS(r) {
    Total total = runs[r * GROUP + group.thread];
    FOR_RUN(j) {
      const Total next = lift(env, held->items[r][j], HAS_BIT(held->kept[r], j));
      if (next.heads) {
        heads->keys[(uint)total.heads] = held->items[r][j].f0;
        heads->ended[(uint)total.heads] = total.value;
      }
      // Only a later head of this run needs the total, and so padding is never added.
      if (r == 0 && j == 0 && group.thread == 0)
        total = next;
      else if (held->kept[r] >> (j + 1) != 0)
        total = combine(env, total, next);
    }
  }
  SYNC();
}

// `earlier` is the total of the tiles before. It has no heads, and no value, for the first tile.
INLINE void store_heads(Env *env, Group group, uint count, Total earlier, ulong limit,
                        local const Heads *heads) {
  const uint fitting = min((ulong)count, limit - min((ulong)earlier.heads, limit));
  for (uint k = group.thread; k < fitting; k += GROUP) {
    Value ended = heads->ended[k];
    if (k == 0)
      ended = heads->starts_with_head ? earlier.value : operator(env, earlier.value, ended);
    store_head(env, (ulong)earlier.heads + k, heads->keys[k], ended);
  }
}

#endif

KERNEL reduce_tiles_by_key(len, capacity, published, outcome) {
  OPEN_GROUP;
  local Total runs[TILE_RUNS];
  local Heads heads;
  prefetch_tile(env, len);
  FOR_TICKETS(tile, TICKET_COUNTER, TILES_OF(len)) {
    const ulong start = (ulong)tile * TILE;
    HeldItems held;
    Total before, total, found;
    uint count;
    FOR_ATTEMPTS(attempt, tile) {
      count = load_tile(env, (ulong)attempt.tile * TILE, len, group.thread, &held);
      total = reduce_tile(env, group, &held, count, runs, &before);
      announce(group, published, attempt.tile, total);
      stage_heads(env, group, &held, count, runs, before, &heads);
      found = look_back(env, group, published, &attempt, total);
    }
    const Total earlier = tile > 0 ? found : ZERO_OF(Total);
    store_heads(env, group, total.heads, earlier, capacity, &heads);
    if (group.thread == 0 && start + count == len) {
      const Total everything = tile > 0 ? combine(env, earlier, total) : total;
      store_last(env, everything, capacity);
      report_count(env, outcome, everything.heads);
    }
  }
}

// `totals` holds the inclusive scan of the chunks' totals.
KERNEL reduce_chunks_by_key(chunks, capacity, totals) {
  OPEN_GROUP;
  OPEN_CHUNK(chunks);
  Total total = chunk_start > 0 ? totals[get_group_id(0) - 1] : ZERO_OF(Total);
  const Total counted = totals[get_group_id(0)];
  const ulong limit = min((ulong)counted.heads, capacity);
#if CPU
  // Index 0 is taken apart, so that the loop need not look out for it. What follows the chunk's
  // last head is in the totals already.
  if (total.heads < limit && (chunk_start > 0 || take_item(env, 0, &total, limit))) {
    // Inside a long run, whole blocks are added in one step each.
    bool was_headless = false;
    FOR_BLOCKS(from, to, chunk_start > 0 ? chunk_start : 1, chunk_end, 2 * CHAIN) {
      if (was_headless && heads_between(env, from - 1, to) == 0) {
        total.value = add_values(env, total.value, from, to);
        continue;
      }
      const Index heads = total.heads;
      UNROLL_PARTLY for (ulong index = from > 0 ? from : 1; index < to; index++) {
        if (!take_item(env, index, &total, limit))
          break;
      }
      if (total.heads >= limit)
        break;
      was_headless = total.heads == heads;
    }
  }
#else
  local Total runs[TILE_RUNS];
  local Heads heads;
  FOR_TILES(chunk_start, chunk_end, group.thread) {
    Total before;
    const Total next = reduce_tile(env, group, &held, count, runs, &before);
    stage_heads(env, group, &held, count, runs, before, &heads);
    store_heads(env, group, next.heads, total, limit, &heads);
    total = combine(env, total, next);
  }
#endif
  // A closure may find fewer heads than it counted. The gap must not show what the memory held.
  for (ulong place = (ulong)total.heads + group.thread; place < limit; place += GROUP)
    store_head(env, place, ZERO_OF(Key), ZERO_OF(Value));
  if (group.thread == 0 && chunk_end == chunks.len)
    store_last(env, counted, capacity);
}
