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

// The tile is in bounds whatever the offsets are. If none raises a fault, they cover the path.
INLINE Tile tile_at(Env *env, PATH_PARAMETERS, ulong number) {
  const uint steps = min(len + offset_count - number * SPAN, (ulong)SPAN);
  const ulong first = splits[number], next = splits[number + 1];
  if (next - first > steps)
    refuse_offsets(env);
  const uint cuts = min(sub_sat(next, first), (ulong)steps);
  const Tile tile = {number * SPAN - first, first, steps - cuts, cuts};
  return tile;
}
