// Tiles of equal work, however long or short the segments are. The offsets are merged with the
// items, each before the item that it points at, and a tile is SPAN steps of that path.
//
// Expects: strips.cl and offsets.cl.

#define TILE_COUNT DIVIDE_UP(path.len + path.offset_count, SPAN)

// Offsets whose number lives on the device say themselves how many items there are.
INLINE ulong last_offset(Env *env, Path path) {
  return path.offset_count > 0 ? offset_at(env, path.offset_count - 1) : 0;
}
#define FIT_PATH(path) path.len = DEVICE_LENGTH ? min(path.len, last_offset(env, path)) : path.len

// Leaves in `splits` the number of offsets before each tile, and after the last.
KERNEL split_path(path, outcome) {
  const ulong tile = get_global_id(0), steps = min(tile * SPAN, path.len + path.offset_count);
  if (tile > TILE_COUNT)
    return;
  if (DEVICE_LENGTH && tile == 0)
    report_count(env, outcome, last_offset(env, path));
  ulong low = sub_sat(steps, path.len), high = min(steps, path.offset_count);
  while (low < high) {
    const ulong middle = (low + high) / 2;
    if (offset_at(env, middle) >= steps - middle)
      high = middle;
    else
      low = middle + 1;
  }
  path.splits[tile] = low;
}

// A tile has `count` items from `start` on, and `cuts` offsets from `first_cut` on.
typedef struct {
  ulong start, first_cut;
  uint count, cuts;
} Tile;

INLINE uint steps_of(Path path, ulong number) {
  return min(path.len + path.offset_count - number * SPAN, (ulong)SPAN);
}

// Tiles are in bounds and apart if the offsets never decrease.
INLINE Tile tile_at(Path path, ulong number) {
  const ulong first = path.splits[number];
  const uint cuts = path.splits[number + 1] - first;
  const Tile tile = {number * SPAN - first, first, steps_of(path, number) - cuts, cuts};
  return tile;
}
