// Bare keys of one digit need no pass: their counts say all that there is to know of them.
//
// Expects: radix_tile.cl.

KERNEL fill_by_counts(data, chunks, order, totals) {
  OPEN_GROUP;
  OPEN_CHUNK(chunks);
  local Index starts[DIGITS + 1];
  Index owned[OWNED];
  FOR_OWNED(k, digit, group.thread)
    owned[k] = totals[digit];
  const Index all = scan_digits(env, group, owned);
  FOR_OWNED(k, digit, group.thread)
    starts[digit] = owned[k];
  if (group.thread == 0)
    starts[DIGITS] = all;
  SYNC();

  uint digit = 0;
  UNROLL for (uint step = DIGITS / 2; step > 0; step /= 2) {
    digit += starts[digit + step] <= chunk_start ? step : 0;
  }
  for (; digit < DIGITS && starts[digit] < chunk_end; digit++) {
    const Index first = max(starts[digit], (Index)chunk_start);
    const Index end = min(starts[digit + 1], (Index)chunk_end);
    for (Index place = first + group.thread; place < end; place += GROUP)
      data.keys[place] = decode(order, digit);
  }
}
