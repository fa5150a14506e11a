// A radix sort that reads the keys once for all histograms, and once in each pass.
//
// Expects: radix_tile.cl and coherent.cl.
//
// A pass runs in portions of fewer than 2^29 keys, one launch each. For each tile and digit, a word
// of `board` holds a count: the tile's own at first, later that of the portion up to the tile's
// end. Launches take turns among three epochs. A word is rewritten at least every second launch, so
// the board is cleared only once.

#define COUNT_MASK 0x1fffffffu
#define INCLUSIVE 0x20000000u
#define EPOCH_SHIFT 30

// One group for each row: turns its counts into the places where the digits start.
KERNEL start_digits(ENV_PARAMETERS, global Index *totals) {
  OPEN_ENV;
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

// Moves the `len` keys of one portion. The pass's row of `starts` says where the first portion's
// digits go; each portion's last tile tells the next, in one of two spare rows. The board's first
// DIGITS words hold the tickets.
KERNEL sweep(ENV_PARAMETERS, COLUMN_PARAMETERS(from), COLUMN_PARAMETERS(to), uint len,
             PASS_PARAMETERS, uint portion, uint portions, global Index *starts,
             global uint *board) {
  OPEN_ENV;
  OPEN_GROUP;
  OPEN_COLUMNS(from);
  OPEN_COLUMNS(to);
  OPEN_PASS;
  local TileStorage storage;
  local uint ticket;
  const uint tile = take_ticket(board, &ticket), count = min(len - tile * TILE, (uint)TILE);
  const Columns source = columns_from(from, tile * TILE);
  global uint *words = board + (tile + 1) * DIGITS;
  const uint row = portion == 0 ? pass.row : COUNTED_ROWS + portion % 2;
  const uint next_row = COUNTED_ROWS + (portion + 1) % 2;
  const uint epoch = (pass.number * portions + portion) % 3 + 1;
  const uint mark = epoch << EPOCH_SHIFT;

  Share share;
  count_tile(group, pass, source, count, &storage, &share);
  FOR_OWNED(k, digit, group.thread) {
    store_coherent32(words + digit, mark | (tile == 0 ? INCLUSIVE : 0) | share.counts[k]);
  }
  rank_tile(env, group, pass, source, count, &storage, &share);
  FOR_OWNED(k, digit, group.thread) {
    Index start = starts[row * DIGITS + digit];
    if (tile > 0) {
      const uint earlier = look_back(words + digit, epoch);
      store_coherent32(words + digit, mark | INCLUSIVE | (earlier + share.counts[k]));
      start += earlier;
    }
    storage.offsets[digit] = start - share.starts[k];
    if (tile == get_num_groups(0) - 1)
      starts[next_row * DIGITS + digit] = start + share.counts[k];
  }
  scatter_tile(group, pass, source, to, count, &storage, &share);
}
