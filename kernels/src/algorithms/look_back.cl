// The total of all tiles before this one, within a single pass over the data.
//
// Expects: group_scan.cl and published.cl; STANDS_IN, if no group may wait for another.
//
// Tiles form windows of GROUP. A tile publishes its own total, except that the last of a window
// publishes the total of everything up to its end. So a tile needs at most GROUP entries, one for
// each work-item, and they always combine in the same order: float results do not depend on timing.
//
// Where totals are rounded, that chain of windows starts anew with each era, and only an era's last
// tile publishes the total of everything. An era on a GPU has billions of items.
//
// A group that may not wait stands in for a tile whose entry is late. It drops its own items,
// totals that tile, publishes what the owner would, and starts over. This is the decoupled fallback
// of Smith, Levien and Owens (2025). The items must not change meanwhile.

#define ERA (4 * CHAIN * GROUP)

// Without items there is one tile, empty.
#define TILES_OF(len) TURNS((uint)max(DIVIDE_UP(len, TILE), 1ul))

INLINE bool closes_window(uint tile) { return tile % GROUP == GROUP - 1; }

// The group totals `tile`, in order to finish `own`. `lowest` starts each attempt as `tile`.
typedef struct {
  uint tile, own, is_done;
  local uint *lowest;
} Attempt;

// Inside FOR_TICKETS, repeats a block that totals `attempt.tile` and ends with look_back. Owner
// and stand-in must get the same total, so the loop is not unrolled, and knows of no earlier fault.
#if STANDS_IN
#define FOR_ATTEMPTS(attempt, tile)                                                                \
  Attempt attempt = {tile, tile, false, &ticket};                                                  \
  NO_UNROLL while (!attempt.is_done && (env->faulted = false, true))
#else
#define FOR_ATTEMPTS(attempt, tile) Attempt attempt = {tile, tile, false, &ticket};
#endif

// To be called as soon as the tile's total is known.
INLINE void announce(Group group, Published published, uint tile, Total total) {
  if (group.thread == 0 && !closes_window(tile))
    publish(published, tile, total);
}

// An entry that is late means nothing, and its number goes to `lowest`.
INLINE Total ask_for_entry(Published published, uint tile, local uint *lowest) {
#if STANDS_IN
  Entry entry;
  uint reads = 0;
  while (!read_entry(published, tile, &entry) && ++reads < PATIENCE) {
  }
  if (reads == PATIENCE)
    atomic_min(lowest, tile);
  return entry.total;
#else
  return await_entry(published, tile);
#endif
}

// The lowest tile that was late so far, or else the attempt's own. The whole group calls it.
INLINE uint lowest_late(const Attempt *attempt) {
#if STANDS_IN
  SYNC();
  const uint late = *attempt->lowest;
  SYNC();
  return late;
#else
  return attempt->tile;
#endif
}

// As `look_back`, where the operator forgets all but the last `reach` tiles before this one.
INLINE Total look_back_over(Env *env, Group group, Published published, Attempt *attempt,
                            Total total, uint reach) {
  const uint tile = attempt->tile, place = ROUNDS ? tile % ERA : tile;
  const uint near = min(place, reach), in_window = min(tile % GROUP, near);
  const bool has_eras = ROUNDS && reach > place, closes_era = ROUNDS && place == ERA - 1;
  // The chain of windows is serial, so a tile that closes one has all else ready before its turn.
  const bool is_link = near > in_window && in_window > 0 && closes_window(tile);
  const uint entries = in_window + (near > in_window && !is_link);
  Total earlier = total;
  if (group.thread < entries)
    earlier = ask_for_entry(published, tile - entries + group.thread, attempt->lowest);
  if (STANDS_IN && has_eras)
    ask_for_entry(published, tile - place - 1, attempt->lowest);
  earlier = reduce_group(env, group, earlier, lowest_late(attempt) == tile ? entries : 0);
  const Total windows = is_link ? ask_for_entry(published, tile - GROUP, attempt->lowest) : total;
  const uint late = lowest_late(attempt);
  if (late == tile) {
    if (is_link)
      earlier = combine(env, windows, earlier);
    if (!closes_era && group.thread == 0 && closes_window(tile))
      publish(published, tile, near == 0 ? total : combine(env, earlier, total));
    if (has_eras) {
      const Total eras = await_entry(published, tile - place - 1);
      earlier = place == 0 ? eras : combine(env, eras, earlier);
    }
    if (closes_era && group.thread == 0)
      publish(published, tile, reach == 0 ? total : combine(env, earlier, total));
  }
#if STANDS_IN
  attempt->is_done = late == attempt->own;
  attempt->tile = late < tile ? late : attempt->own;
  if (!attempt->is_done && group.thread == 0)
    *attempt->lowest = attempt->tile;
#endif
  return earlier;
}

// The result means nothing for tile 0, or if another attempt follows. The whole group calls it,
// after `announce`.
INLINE Total look_back(Env *env, Group group, Published published, Attempt *attempt, Total total) {
  return look_back_over(env, group, published, attempt, total, attempt->tile);
}
