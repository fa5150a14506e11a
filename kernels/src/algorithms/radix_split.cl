// The head's first pass over bare keys.
//
// Expects: radix_tile.cl; SPLITS.
//
// Equal bare keys cannot be told apart, so this pass need not be stable. It ranks and places them
// with atomics, and no group waits for another.

#if SPLITS

// A group for each whole tile. The cursors in `totals` say where each digit's next keys go.
KERNEL split(ENV_PARAMETERS, COLUMN_PARAMETERS(from), COLUMN_PARAMETERS(to), uint len,
             PASS_PARAMETERS, global uint *totals) {
  OPEN_ENV;
  OPEN_GROUP;
  OPEN_COLUMNS(from);
  OPEN_COLUMNS(to);
  OPEN_PASS;
  local TileStorage storage;
  local uint *counters = storage.stage.ranking.counters;
  global uint *cursors = totals + CURSOR_ROW * DIGITS;

  Key codes[KEYS];
  global const Key *source = from.keys + get_group_id(0) * TILE + group.thread;
  FOR_KEYS(i)
    codes[i] = source[i * GROUP];
  FOR_OWNED(k, digit, group.thread)
    counters[digit] = 0;
  SYNC();
  uint ranks[KEYS];
  FOR_KEYS(i) {
    codes[i] = encode(pass.order, codes[i]);
    const uint digit = digit_of(pass, codes[i]);
    ranks[i] = atomic_inc(counters + digit) * DIGITS + digit;
  }
  SYNC();

  uint starts[OWNED] = {0}, places[OWNED] = {0};
  FOR_OWNED(k, digit, group.thread) {
    starts[k] = counters[digit];
    places[k] = atomic_add(cursors + digit, starts[k]);
  }
  scan_digits(env, group, starts);
  FOR_OWNED(k, digit, group.thread)
    storage.offsets[digit] = starts[k];
  SYNC(); // The keys take the place of the counters.
  FOR_KEYS(i)
    storage.stage.codes[storage.offsets[ranks[i] % DIGITS] + ranks[i] / DIGITS] = codes[i];
  SYNC();
  FOR_OWNED(k, digit, group.thread)
    storage.offsets[digit] = places[k] - starts[k];
  SYNC();
  store_keys(group, pass, to.keys, TILE, &storage, ranks);

  // What is left past the last whole tile goes key by key.
  for (uint place = len - len % TILE + get_global_id(0); place < len; place += get_global_size(0)) {
    const Key key = from.keys[place];
    to.keys[atomic_inc(cursors + digit_of(pass, encode(pass.order, key)))] = key;
  }
}

#endif
