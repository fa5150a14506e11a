// Counts many bins in one work-item, with a byte of local memory for each. Only a byte that wraps
// round goes to the shared counts, so they are rarely touched and the table stays in cache.
//
// Expects: histogram.cl; BYTES, more than the bins of all channels.

INLINE void count_in_byte(const Tally *tally, local uchar *bytes, uint place) {
  if (++bytes[place] == 0 && place < BYTES - 1)
    add_to_count(tally, place, 256);
}

KERNEL count_in_bytes(chunks, bins, counts) {
  OPEN_CHUNK(chunks);
  local uchar bytes[BYTES];
  const Tally tally = {0, counts, bins, 1, chunks.len > UINT_MAX};
  const uint used = CHANNELS * bins;
  for (uint place = 0; place < used; place++)
    bytes[place] = 0;
  bytes[BYTES - 1] = 0;
  for (ulong start = chunk_start; start < chunk_end; start += BLOCK) {
    const uint count = min(chunk_end - start, (ulong)BLOCK);
    uint places[CHANNELS][BLOCK];
    find_places(env, &tally, start, count, BYTES - 1, places);
    UNROLL_PARTLY for (uint k = 0; k < count; k++) {
      UNROLL for (uint channel = 0; channel < CHANNELS; channel++) {
        count_in_byte(&tally, bytes, places[channel][k]);
      }
    }
  }
  // Each group starts at another bin, so that they do not all fight over one line of the cache.
  uint place = (ulong)used * get_group_id(0) / chunks.count;
  for (uint left = used; left > 0; left--, place = place + 1 < used ? place + 1 : 0) {
    if (bytes[place] > 0)
      add_to_count(&tally, place, bytes[place]);
  }
}
