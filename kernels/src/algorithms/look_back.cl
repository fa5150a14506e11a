// The total of all tiles before this one, within a single pass over the data.
//
// Expects: group_scan.cl and coherent.cl.
//
// Tiles form windows of GROUP. A tile publishes its own total, except that the last of a window
// publishes the total of everything up to its end. So a tile needs at most GROUP entries, one for
// each work-item, and they always combine in the same order: float results do not depend on timing.
//
// `board[0]` is the ticket counter. An entry is written once, 32 bits to a word, beside the
// launch's epoch. What earlier launches left bears other epochs, so nothing has to be cleared.

#define ENTRY_WORDS DIVIDE_UP(sizeof(Total), 4)
#define BOARD_PARAMETERS global ulong *board, uint epoch
#define BOARD_ARGUMENTS board, epoch
#define BOARD_ENTRY(tile) (board + 16 + (ulong)(tile)*ENTRY_WORDS)

typedef union {
  uint words[ENTRY_WORDS];
  Total total;
} Entry;

INLINE void publish(BOARD_PARAMETERS, uint tile, Total total) {
  Entry entry = {};
  entry.total = total;
  UNROLL for (uint k = 0; k < ENTRY_WORDS; k++) {
    store_coherent64(BOARD_ENTRY(tile) + k, upsample(epoch, entry.words[k]));
  }
}

INLINE Total await_entry(BOARD_PARAMETERS, uint tile) {
  Entry entry;
  bool ready;
  do {
    ready = true;
    UNROLL for (uint k = 0; k < ENTRY_WORDS; k++) {
      const ulong word = load_coherent64(BOARD_ENTRY(tile) + k);
      entry.words[k] = (uint)word;
      ready &= word >> 32 == epoch;
    }
  } while (!ready);
  return entry.total;
}

INLINE bool closes_window(uint tile) { return tile % GROUP == GROUP - 1; }

// To be called as soon as the tile's total is known.
INLINE void announce(Group group, BOARD_PARAMETERS, uint tile, Total total) {
  if (group.thread == 0 && !closes_window(tile))
    publish(BOARD_ARGUMENTS, tile, total);
}

// The result means nothing for tile 0. The whole group calls it, after `announce`.
INLINE Total look_back(Env *env, Group group, BOARD_PARAMETERS, uint tile, Total total) {
  const uint entries = tile % GROUP + (tile >= GROUP);
  Total earlier = total;
  if (group.thread < entries)
    earlier = await_entry(BOARD_ARGUMENTS, tile - entries + group.thread);
  earlier = reduce_group(env, group, earlier, entries);
  if (group.thread == 0 && closes_window(tile))
    publish(BOARD_ARGUMENTS, tile, tile == 0 ? total : combine(env, earlier, total));
  return earlier;
}
