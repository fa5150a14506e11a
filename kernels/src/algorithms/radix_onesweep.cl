// A radix sort that reads the keys once for all histograms, and once in each pass.
//
// Expects: radix_tile.cl and coherent.cl.
//
// A pass runs in portions of fewer than 2^29 keys, one launch each. For each tile and digit, a word
// of `board` holds a count: the tile's own at first, later that of the portion up to the tile's
// end. Launches take turns among three epochs. A word is rewritten at least every second launch, so
// the board is cleared only once.

#define MOST_PASSES DIVIDE_UP(KEY_BITS, DIGIT_BITS)
#define COUNT_MASK 0x1fffffffu
#define INCLUSIVE 0x20000000u
#define EPOCH_SHIFT 30

// Lanes spread over copies of each counter, so that fewer meet in one bank.
#define COPIES (GROUP < 64 ? 1 : MOST_PASSES <= 4 ? 4 : 2)

// Adds this group's chunk to `totals[pass][digit]`. Also clears the board.
KERNEL count_all_digits(ENV_PARAMETERS, COLUMN_PARAMETERS(from), ulong len, ulong chunk,
                        ORDER_PARAMETERS, uint low_bit, ulong key_mask, global Index *totals,
                        global uint *board, uint board_len) {
  OPEN_COLUMNS(from);
  OPEN_ORDER;
  OPEN_CHUNK(len, chunk);
  local uint counters[MOST_PASSES * DIGITS * COPIES];
  const uint thread = get_local_id(0);
  for (uint slot = thread; slot < MOST_PASSES * DIGITS * COPIES; slot += GROUP)
    counters[slot] = 0;
  for (uint word = get_global_id(0); word < board_len; word += get_global_size(0))
    board[word] = 0;
  SYNC();

  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = min(chunk_end - start, (ulong)TILE);
    global const Key *source = from.keys + start + thread;
    Key keys[KEYS];
    FOR_KEYS(i)
      keys[i] = i * GROUP + thread < count ? source[i * GROUP] : 0;
    FOR_KEYS(i) {
      const Key code = (encode(order, keys[i]) >> low_bit) & (Key)key_mask;
      if (i * GROUP + thread < count) {
        UNROLL for (uint pass = 0; pass < MOST_PASSES; pass++) {
          const uint digit = (uint)(code >> (pass * DIGIT_BITS)) % DIGITS;
          atomic_inc(counters + (pass * DIGITS + digit) * COPIES + thread % COPIES);
        }
      }
    }
  }
  SYNC();

  for (uint slot = thread; slot < MOST_PASSES * DIGITS; slot += GROUP) {
    Index count = 0;
    UNROLL for (uint copy = 0; copy < COPIES; copy++) count += counters[slot * COPIES + copy];
    if (count > 0)
      atomic_add_index(totals + slot, count);
  }
}

// One group for each pass: turns its counts into the places where the digits start.
KERNEL start_digits(ENV_PARAMETERS, global Index *totals) {
  OPEN_ENV;
  OPEN_GROUP;
  totals += get_group_id(0) * DIGITS;
  Index counts[OWNED];
  FOR_OWNED(k, digit, group.thread)
    counts[k] = totals[digit];
  scan_digits(env, group, counts);
  FOR_OWNED(k, digit, group.thread)
    totals[digit] = counts[k];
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

// Moves one portion of `len` keys. Row `row` of `starts` says where its digits go, and the last
// tile writes row `next_row` for the next portion. The board's first DIGITS words hold the tickets.
KERNEL sweep(ENV_PARAMETERS, COLUMN_PARAMETERS(from), COLUMN_PARAMETERS(to), uint len,
             PASS_PARAMETERS, global Index *starts, uint row, uint next_row, global uint *board,
             uint epoch) {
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
