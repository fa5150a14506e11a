// Inclusive and exclusive scans. An item is loaded before its place is stored, so a scan may be in
// place.
//
// Expects: tile_scan.cl, with a sink; scan_block.cl; EXCLUSIVE; CARRY,
// if a value goes before the first item, as one must in an exclusive scan.

// What comes before some point: nothing, or a total.
typedef struct {
  bool is_some;
  Total total;
} Prefix;

INLINE Prefix extend(Env *env, Prefix prefix, Total next) {
  const Prefix longer = {true, prefix.is_some ? combine(env, prefix.total, next) : next};
  return longer;
}

// The carry, and then `earlier` if there is any.
INLINE Prefix open_prefix(Env *env, bool has_earlier, Total earlier) {
#ifdef CARRY
  const Prefix carry = {true, CARRY};
#else
  const Prefix carry = {false, earlier};
#endif
  return has_earlier ? extend(env, carry, earlier) : carry;
}

INLINE Item scan_item(Env *env, Prefix *prefix, Item item) {
  const Total before = prefix->total;
  *prefix = extend(env, *prefix, item);
  return EXCLUSIVE ? before : prefix->total;
}

// Goes on from reduce_tile.
INLINE void finish_tile(Env *env, Group group, ulong start, uint count, HeldItems *held,
                        local Total *runs, local Item *turned, Total before, Prefix tile_prefix) {
  prefix_runs(env, group, count, runs, before, tile_prefix.is_some, tile_prefix.total);
  FOR_RUNS(r) {
    Prefix prefix = {r > 0 || group.thread > 0 || tile_prefix.is_some,
                     runs[r * GROUP + group.thread]};
    FOR_RUN(j) {
      if (is_inside(RUN_START(r, 0) + j, group.thread, count))
        held->items[r][j] = scan_item(env, &prefix, held->items[r][j]);
    }
  }
  store_turned(env, start, count, group.thread, held, turned);
}

KERNEL scan_tiles(len, published) {
  OPEN_GROUP;
  local Total runs[TILE_RUNS];
  local Item turned[TURNED];
  prefetch_tile(env, len);
  FOR_TICKETS(tile, TICKET_COUNTER, TILES_OF(len)) {
    HeldItems held;
    Total before, total, earlier;
    uint count;
    FOR_ATTEMPTS(attempt, tile) {
      count = load_tile(env, (ulong)attempt.tile * TILE, len, group.thread, &held);
      total = reduce_tile(env, group, &held, count, runs, &before);
      announce(group, published, attempt.tile, total);
      earlier = look_back(env, group, published, &attempt, total);
    }
    const Prefix prefix = open_prefix(env, tile > 0, earlier);
    finish_tile(env, group, (ulong)tile * TILE, count, &held, runs, turned, before, prefix);
  }
}

#if CPU
INLINE Prefix scan_range(Env *env, ulong start, ulong end, Prefix prefix) {
  Item item;
  load(env, start, &item);
  store(env, start, scan_item(env, &prefix, item));
  for (ulong index = start + 1; index < end; index++) {
    load(env, index, &item);
    store(env, index, scan_item(env, &prefix, item));
  }
  return prefix;
}
#endif

// `totals` holds the inclusive scan of the totals of all chunks but the last.
KERNEL scan_chunks(chunks, totals) {
  OPEN_CHUNK(chunks);
  const bool has_earlier = chunk_start > 0;
  Prefix prefix =
      open_prefix(env, has_earlier, has_earlier ? totals[get_group_id(0) - 1] : ZERO_OF(Total));
#if CPU
  FOR_BLOCKS(from, to, chunk_start, chunk_end, CHAIN) {
    if (IN_BLOCKS && prefix.is_some)
      prefix.total = scan_block(env, prefix.total, from, to);
    else
      prefix = scan_range(env, from, to, prefix);
  }
#else
  OPEN_GROUP;
  local Total runs[TILE_RUNS];
  local Item turned[TURNED];
  FOR_TILES(chunk_start, chunk_end, group.thread) {
    Total before;
    const Total total = reduce_tile(env, group, &held, count, runs, &before);
    finish_tile(env, group, start, count, &held, runs, turned, before, prefix);
    prefix = extend(env, prefix, total);
  }
#endif
}
