// A radix sort that reads the keys once for all histograms, and once in each pass.
//
// Expects: radix_tile.cl and coherent.cl; Portion; COUNT_BITS; COUNTED_ROWS.
//
// A pass runs in portions of fewer than 2^29 keys, one launch each. For each tile and digit, a word
// of `counts` holds a count: the tile's own at first, later that of the portion up to the tile's
// end. Launches take turns among three epochs. A word is rewritten at least every second launch, so
// the counts are cleared only once.

#define INCLUSIVE (1u << COUNT_BITS)
#define COUNT_MASK (INCLUSIVE - 1)
#define EPOCH_SHIFT (COUNT_BITS + 1)
// A group asks the cache for the keys of one that starts so much later.
#define TILES_AHEAD 64

#if DEVICE_LENGTH
#define FIT_PORTION(portion)                                                                       \
  portion.count = DIVIDE_UP(true_length(ULONG_MAX), portion.stride);                               \
  portion.len = min((ulong)portion.len,                                                            \
                    sub_sat(true_length(ULONG_MAX), (ulong)portion.number * portion.stride))
#else
#define FIT_PORTION(portion)
#endif

// One group for each row: turns its counts into the places where the digits start.
KERNEL start_digits(order, totals) {
  OPEN_GROUP;
  totals += get_group_id(0) * DIGITS;
  start_row(env, group, totals, totals);
}

// The number of keys with this word's digit in the portion's earlier tiles.
INLINE uint look_back(global uint *word, uint epoch) {
  uint earlier = 0, entry;
  do {
    word -= DIGITS;
    do
      entry = load_coherent32(word);
    while (entry >> EPOCH_SHIFT != epoch);
    earlier += entry & COUNT_MASK;
  } while (!(entry & INCLUSIVE));
  return earlier;
}

// Moves the keys of one portion. The pass's row of `starts` says where the first portion's
// digits go; each portion's last tile tells the next, in one of two spare rows. The first
// row of `counts` holds the tickets.
KERNEL sweep(from, to, portion, slot, starts, counts) {
  OPEN_GROUP;
  OPEN_PASS;
  local TileStorage storage;
  FOR_TICKETS(tile, counts, TURNS(DIVIDE_UP(portion.len, TILE))) {
    // Otherwise every address that follows from it is kept in a register between tiles.
    if (DEVICE_LENGTH)
      group.thread = opaque(group.thread);
    const uint count = min(portion.len - tile * TILE, (uint)TILE);
    const Columns source = columns_from(from, tile * TILE);
    global uint *words = counts + (tile + 1) * DIGITS;
    const uint row = portion.number == 0 ? pass.row : COUNTED_ROWS + portion.number % 2;
    const uint next_row = COUNTED_ROWS + (portion.number + 1) % 2;
    const uint epoch = (pass.number * portion.count + portion.number) % 3 + 1;
    const uint mark = epoch << EPOCH_SHIFT;

    if ((tile + TILES_AHEAD + 1) * TILE <= portion.len)
      prefetch_bytes(source.keys + TILES_AHEAD * TILE, TILE * sizeof(Key));
    HeldKeys held;
    count_tile(group, pass, source, count, &storage, &held);
    FOR_OWNED(k, digit, group.thread) {
      store_coherent32(words + digit, mark | (tile == 0 ? INCLUSIVE : 0) | held.counts[k]);
    }
    const Index origin = (Index)portion.number * portion.stride + tile * TILE;
    rank_tile(env, group, pass, source, origin, count, &storage, &held);
    FOR_OWNED(k, digit, group.thread) {
      Index start = starts[row * DIGITS + digit];
      if (tile > 0) {
        const uint earlier = look_back(words + digit, epoch);
        store_coherent32(words + digit, mark | INCLUSIVE | (earlier + held.counts[k]));
        start += earlier;
      }
      storage.offsets[digit] = start - held.starts[k];
      if ((tile + 1) * TILE >= portion.len)
        starts[next_row * DIGITS + digit] = start + held.counts[k];
    }
    scatter_tile(group, pass, source, to, count, &storage, &held);
  }
}
