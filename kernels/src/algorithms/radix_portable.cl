// A radix sort in which no work-group waits for another: each pass counts the digits of each chunk,
// scans the counts, and moves the chunks.
//
// Expects: radix_tile.cl.
//
// `counts` holds a row for each digit: one entry for each chunk, and then the digit's total.

KERNEL count_chunks(ENV_PARAMETERS, COLUMN_PARAMETERS(from), ulong len, ulong chunk,
                    PASS_PARAMETERS, global Index *counts) {
  OPEN_ENV;
  OPEN_COLUMNS(from);
  OPEN_PASS;
  OPEN_CHUNK(len, chunk);
  local uint counters[DIGITS];
  const uint thread = get_local_id(0);
  for (uint digit = thread; digit < DIGITS; digit += GROUP)
    counters[digit] = 0;
  SYNC();
  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = min(chunk_end - start, (ulong)TILE);
    global const Key *source = from.keys + start + thread;
    Key keys[KEYS];
    FOR_KEYS(i)
      keys[i] = i * GROUP + thread < count ? source[i * GROUP] : 0;
    FOR_KEYS(i) {
      if (i * GROUP + thread < count)
        atomic_inc(counters + digit_of(pass, encode(pass.order, keys[i])));
    }
  }
  SYNC();
  for (uint digit = thread; digit < DIGITS; digit += GROUP)
    counts[digit * (get_num_groups(0) + 1) + get_group_id(0)] = counters[digit];
}

// One group for each digit: an exclusive scan of its row.
KERNEL scan_counts(ENV_PARAMETERS, uint chunks, PASS_PARAMETERS, global Index *counts) {
  OPEN_ENV;
  OPEN_GROUP;
  if (!is_needed(plan, slot))
    return;
  counts += get_group_id(0) * (chunks + 1);
  const uint each = DIVIDE_UP(chunks, GROUP);
  const uint first = min(group.thread * each, chunks), last = min(first + each, chunks);
  Index total = 0, before;
  for (uint k = first; k < last; k++)
    total += counts[k];
  total = scan_group(env, group, total, GROUP, &before);
  if (group.thread == 0) {
    counts[chunks] = total;
    before = 0;
  }
  for (uint k = first; k < last; k++) {
    const Index count = counts[k];
    counts[k] = before;
    before += count;
  }
}

KERNEL move_chunks(ENV_PARAMETERS, COLUMN_PARAMETERS(from), COLUMN_PARAMETERS(to), ulong len,
                   ulong chunk, PASS_PARAMETERS, global const Index *counts) {
  OPEN_ENV;
  OPEN_GROUP;
  OPEN_COLUMNS(from);
  OPEN_COLUMNS(to);
  // A pass that is not needed moves nothing. An early return would crash PoCL 7.1's compiler.
  const Pass pass = open_pass(flip, negative_flip, low_bit, high_bit, plan, slot);
  OPEN_CHUNK(is_needed(plan, slot) ? len : 0, chunk);
  local TileStorage storage;
  const uint chunks = get_num_groups(0);

  Index next[OWNED]; // Where the next key with each owned digit goes.
  FOR_OWNED(k, digit, group.thread)
    next[k] = counts[digit * (chunks + 1) + chunks];
  scan_digits(env, group, next);
  FOR_OWNED(k, digit, group.thread)
    next[k] += counts[digit * (chunks + 1) + get_group_id(0)];

  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = min(chunk_end - start, (ulong)TILE);
    const Columns source = columns_from(from, start);
    Share share;
    count_tile(group, pass, source, count, &storage, &share);
    rank_tile(env, group, pass, source, count, &storage, &share);
    FOR_OWNED(k, digit, group.thread) {
      storage.offsets[digit] = next[k] - share.starts[k];
      next[k] += share.counts[k];
    }
    scatter_tile(group, pass, source, to, count, &storage, &share);
    SYNC(); // The next tile's counters take the place of this one's keys.
  }
}
