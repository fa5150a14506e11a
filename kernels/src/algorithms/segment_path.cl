// Tiles of equal work, however long or short the segments are. The offsets are merged with the
// items, each before the item that it points at, and a tile is SPAN steps of that path.
//
// Expects: share.cl and offsets.cl.

// `splits` holds the number of offsets before each tile, and after the last.
#define PATH_PARAMETERS ulong len, ulong offset_count, global ulong *splits
#define PATH_ARGUMENTS len, offset_count, splits
#define TILE_COUNT DIVIDE_UP(len + offset_count, SPAN)

KERNEL split_path(ENV_PARAMETERS, PATH_PARAMETERS) {
  OPEN_ENV;
  const ulong tile = get_global_id(0), steps = min(tile * SPAN, len + offset_count);
  if (tile > TILE_COUNT)
    return;
  ulong low = sub_sat(steps, len), high = min(steps, offset_count);
  while (low < high) {
    const ulong middle = (low + high) / 2;
    if (offset_at(env, middle) >= steps - middle)
      high = middle;
    else
      low = middle + 1;
  }
  splits[tile] = low;
}

// A tile has `count` items from `start` on, and `cuts` offsets from `first_cut` on.
typedef struct {
  ulong start, first_cut;
  uint count, cuts;
} Tile;

INLINE uint steps_of(PATH_PARAMETERS, ulong number) {
  return min(len + offset_count - number * SPAN, (ulong)SPAN);
}

// Tiles are in bounds and apart if the offsets never decrease, or pass `check_path`.
INLINE Tile tile_at(PATH_PARAMETERS, ulong number) {
  const ulong first = splits[number];
  const uint cuts = splits[number + 1] - first;
  const Tile tile = {number * SPAN - first, first, steps_of(PATH_ARGUMENTS, number) - cuts, cuts};
  return tile;
}
