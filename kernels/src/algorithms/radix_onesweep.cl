// A radix sort that reads the keys once for all histograms, and once in each pass.
//
// Expects: radix_tile.cl and coherent.cl; Portion; COUNT_BITS; COUNTED_ROWS; STANDS_IN; SPLITS.
//
// A pass runs in portions of fewer than 2^29 keys, one launch each. For each tile and digit, a word
// of `counts` holds a count: the tile's own at first, later that of the portion up to the tile's
// end. Launches take turns among three epochs. A word is rewritten at least every second launch, so
// the counts are cleared only once.

#define INCLUSIVE (1u << COUNT_BITS)
#define COUNT_MASK (INCLUSIVE - 1)
#define EPOCH_SHIFT (COUNT_BITS + 1)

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

// Adds a digit's counts in the first `*tiles` tiles to `earlier`, from the last down. It leaves in
// `*tiles` the number that remain because one was late.
INLINE void look_back(global uint *first_word, uint epoch, uint *tiles, uint *earlier) {
  for (uint reads = 0; *tiles > 0 && reads < PATIENCE; reads += STANDS_IN) {
    const uint entry = load_coherent32(first_word + (*tiles - 1) * DIGITS);
    if (entry >> EPOCH_SHIFT == epoch) {
      *earlier += entry & COUNT_MASK;
      *tiles = entry & INCLUSIVE ? 0 : *tiles - 1;
      reads = 0;
    }
  }
}

// Gives the number of keys with each owned digit in the portion's earlier tiles. A group that may
// not wait counts a late tile itself, in `counters`. `late` starts as 0. The whole group calls it.
INLINE void count_earlier(Group group, Pass pass, Columns from, global uint *words, uint tile,
                          uint epoch, local uint *late, local uint *counters, uint earlier[OWNED]) {
  uint tiles[OWNED];
  FOR_OWNED(k, digit, group.thread) {
    tiles[k] = tile;
    earlier[k] = 0;
  }
  uint nearest = 0;
  do {
    FOR_OWNED(k, digit, group.thread) {
      look_back(words + digit, epoch, &tiles[k], &earlier[k]);
#if STANDS_IN
      counters[digit] = 0;
      if (tiles[k] > 0)
        atomic_max(late, tiles[k]);
#endif
    }
#if STANDS_IN
    SYNC();
    nearest = *late;
    NO_UNROLL for (uint k = group.thread; k < (nearest > 0 ? TILE : 0); k += GROUP) {
      atomic_inc(counters +
                 digit_of(pass, encode(pass.order, from.keys[(nearest - 1) * TILE + k])));
    }
    SYNC();
    FOR_OWNED(k, digit, group.thread) {
      if (nearest > 0 && tiles[k] == nearest) {
        earlier[k] += counters[digit];
        tiles[k]--;
      }
    }
    if (group.thread == 0)
      *late = 0;
    SYNC();
#endif
  } while (nearest > 0);
}

// Whether a pass may put a tile's keys of one digit in any order. It may if they are bare, and no
// earlier pass has told them apart, as the first two passes often find.
INLINE bool allows_any_order(Slot slot, global const Key *keys, uint count) {
  // Without a ballot, ranking has barriers, which some drivers miscompile in a branch.
#if SPLITS && MATCH_BY_BALLOT
  if (!slot.schedule || count < TILE)
    return false;
  const uint place = slot.number < HEAD_SLOTS ? slot.number : slot.number - HEAD_SLOTS;
  if (place != 1)
    return place == 0;
  slot.number--;
  const Pass last = open_pass(slot);
  return digit_of(last, encode(last.order, keys[0])) ==
         digit_of(last, encode(last.order, keys[TILE - 1]));
#else
  return false;
#endif
}

// Moves the keys of one portion. The pass's row of `starts` says where the first portion's
// digits go; each portion's last tile tells the next, in one of two spare rows. The first
// row of `counts` holds the tickets.
KERNEL sweep(from, to, portion, slot, starts, counts) {
  OPEN_GROUP;
  OPEN_PASS;
  local TileStorage storage;
  local uint late;
  if (get_local_id(0) < STANDS_IN)
    late = 0;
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
    const bool is_free = allows_any_order(slot, source.keys, count);
    HeldKeys held;
    const bool in_any_order = count_tile(group, pass, source, count, &storage, &held, is_free);
    FOR_OWNED(k, digit, group.thread) {
      store_coherent32(words + digit, mark | (tile == 0 ? INCLUSIVE : 0) | held.counts[k]);
    }
    const Index origin = (Index)portion.number * portion.stride + tile * TILE;
    rank_tile(env, group, pass, source, origin, count, in_any_order, &storage, &held);
    Index firsts[OWNED];
    FOR_OWNED(k, digit, group.thread)
      firsts[k] = starts[row * DIGITS + digit];
    uint earlier[OWNED];
    count_earlier(group, pass, from, counts + DIGITS, tile, epoch, &late,
                  (local uint *)storage.offsets, earlier);
    FOR_OWNED(k, digit, group.thread) {
      if (tile > 0)
        store_coherent32(words + digit, mark | INCLUSIVE | (earlier[k] + held.counts[k]));
      const Index start = firsts[k] + earlier[k];
      storage.offsets[digit] = start - held.starts[k];
      if ((tile + 1) * TILE >= portion.len)
        starts[next_row * DIGITS + digit] = start + held.counts[k];
    }
    scatter_tile(group, pass, source, to, count, &storage, &held);
  }
}
