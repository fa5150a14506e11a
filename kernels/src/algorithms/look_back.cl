// The total of all tiles before this one, within a single pass over the data.
//
// Expects: group_scan.cl and published.cl.
//
// Tiles form windows of GROUP. A tile publishes its own total, except that the last of a window
// publishes the total of everything up to its end. So a tile needs at most GROUP entries, one for
// each work-item, and they always combine in the same order: float results do not depend on timing.
//
// Where totals are rounded, that chain of windows starts anew with each era, and only an era's last
// tile publishes the total of everything. An era on a GPU has billions of items.

#define ERA (4 * CHAIN * GROUP)

// Without items there is one tile, empty.
#define TILES_OF(len) TURNS((uint)max(DIVIDE_UP(len, TILE), 1ul))

INLINE bool closes_window(uint tile) { return tile % GROUP == GROUP - 1; }

// To be called as soon as the tile's total is known.
INLINE void announce(Group group, Published published, uint tile, Total total) {
  if (group.thread == 0 && !closes_window(tile))
    publish(published, tile, total);
}

// The result means nothing for tile 0. The whole group calls it, after `announce`.
INLINE Total look_back(Env *env, Group group, Published published, uint tile, Total total) {
  const uint place = ROUNDS ? tile % ERA : tile, entries = tile % GROUP + (place >= GROUP);
  Total earlier = total;
  if (group.thread < entries)
    earlier = await_entry(published, tile - entries + group.thread);
  earlier = reduce_group(env, group, earlier, entries);
  const bool closes_era = ROUNDS && place == ERA - 1;
  if (!closes_era && group.thread == 0 && closes_window(tile))
    publish(published, tile, place == 0 ? total : combine(env, earlier, total));
  if (ROUNDS && tile >= ERA) {
    const Total eras = await_entry(published, tile - place - 1);
    earlier = place == 0 ? eras : combine(env, eras, earlier);
  }
  if (closes_era && group.thread == 0)
    publish(published, tile, combine(env, earlier, total));
  return earlier;
}
