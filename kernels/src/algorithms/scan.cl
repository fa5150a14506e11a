// Inclusive and exclusive scans. An item is loaded before its place is stored, so a scan may be in
// place.
//
// Expects: tile_scan.cl, with a sink; look_back.cl if SINGLE_PASS; scan_block.cl; EXCLUSIVE; CARRY,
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
INLINE void finish_tile(Env *env, Group group, ulong start, uint count, Share *share,
                        local Total *runs, Total before, Prefix tile_prefix) {
  prefix_runs(env, group, count, runs, before, tile_prefix.is_some, tile_prefix.total);
  FOR_RUNS(r) {
    Prefix prefix = {r > 0 || group.thread > 0 || tile_prefix.is_some,
                     runs[r * GROUP + group.thread]};
    FOR_RUN(j) {
      if (count == TILE || RUN_START(r, group.thread) + j < count)
        share->items[r][j] = scan_item(env, &prefix, share->items[r][j]);
    }
  }
  store_tile(env, start, count, group.thread, share);
}

#if SINGLE_PASS

KERNEL scan_tiles(ENV_PARAMETERS, ulong len, BOARD_PARAMETERS) {
  OPEN_ENV;
  OPEN_GROUP;
  local Total runs[TILE_RUNS];
  local uint ticket;
  const uint tile = take_ticket((global uint *)board, &ticket);
  const ulong start = (ulong)tile * TILE;
  const uint count = tile_count(start, len);

  Share share;
  Total before;
  load_tile(env, start, count, group.thread, &share);
  const Total total = reduce_tile(env, group, &share, count, runs, &before);
  announce(group, BOARD_ARGUMENTS, tile, total);
  const Total earlier = look_back(env, group, BOARD_ARGUMENTS, tile, total);
  finish_tile(env, group, start, count, &share, runs, before, open_prefix(env, tile > 0, earlier));
}

#else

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
KERNEL scan_chunks(ENV_PARAMETERS, ulong len, ulong chunk, global const Total *totals) {
  OPEN_ENV;
  OPEN_CHUNK(len, chunk);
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
  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = tile_count(start, chunk_end);
    Share share;
    Total before;
    load_tile(env, start, count, group.thread, &share);
    const Total total = reduce_tile(env, group, &share, count, runs, &before);
    finish_tile(env, group, start, count, &share, runs, before, prefix);
    prefix = extend(env, prefix, total);
  }
#endif
}

#endif
