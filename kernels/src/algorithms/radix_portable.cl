// A radix sort in which no work-group waits for another: each pass counts the digits of each chunk,
// scans the counts, and moves the chunks.
//
// Expects: radix_tile.cl.
//
// `counts` holds a row for each digit: one entry for each chunk, and then the digit's total.

KERNEL count_chunks(from, chunks, slot, counts) {
  OPEN_PASS;
  OPEN_CHUNK(chunks);
  local uint counters[DIGITS];
  const uint thread = get_local_id(0);
  for (uint digit = thread; digit < DIGITS; digit += GROUP)
    counters[digit] = 0;
  SYNC();
  COUNT_CHUNK(from, atomic_inc(counters + digit_of(pass, encode(pass.order, key))));
  SYNC();
  for (uint digit = thread; digit < DIGITS; digit += GROUP)
    counts[digit * (chunks.count + 1) + get_group_id(0)] = counters[digit];
}

// One group for each digit: an exclusive scan of its row.
KERNEL scan_counts(chunks, slot, counts) {
  OPEN_GROUP;
  if (!is_needed(slot))
    return;
  counts += get_group_id(0) * (chunks.count + 1);
  DEAL_TOTALS(chunks.count, k, counts[k]);
  if (group.thread == 0) {
    counts[chunks.count] = all;
    before = 0;
  }
  for (uint k = first; k < last; k++) {
    const Index count = counts[k];
    counts[k] = before;
    before += count;
  }
}

KERNEL move_chunks(from, to, chunks, slot, counts) {
  OPEN_GROUP;
  OPEN_PASS_AND_CHUNK;
  local TileStorage storage;
  const uint row = chunks.count + 1;

  Index next[OWNED]; // Where the next key with each owned digit goes.
  FOR_OWNED(k, digit, group.thread)
    next[k] = counts[digit * row + row - 1];
  scan_digits(env, group, next);
  FOR_OWNED(k, digit, group.thread)
    next[k] += counts[digit * row + get_group_id(0)];

  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = min(chunk_end - start, (ulong)TILE);
    const Columns source = columns_from(from, start);
    HeldKeys held;
    count_tile(group, pass, source, count, &storage, &held, false);
    rank_tile(env, group, pass, source, start, count, false, &storage, &held);
    FOR_OWNED(k, digit, group.thread) {
      storage.offsets[digit] = next[k] - held.starts[k];
      next[k] += held.counts[k];
    }
    scatter_tile(group, pass, source, to, count, &storage, &held);
    SYNC(); // The next tile's counters take the place of this one's keys.
  }
}
