// A stable radix sort for CPUs. One split makes buckets that fit in cache, and each is then sorted
// apart. The split is on the highest eight bits that differ. A sample may show that this would
// crowd a bucket, as floats do. Then the highest CELL_BITS name a cell, and each bucket takes the
// cells between two of the sample's quantiles.
//
// Expects: radix_serial.cl; GROUP is 1; TABLE_ROW; SMALLEST_CHUNK; CELL_BITS, from 8 to 16; the
// steps.
//
// `table` holds a row for each chunk: the count of each bucket, then the bits that are set in some
// key, those that are clear in some key, and whether any key is out of order. Two more rows hold
// where each bucket starts, and the quantiles.

#define ROW_OF(chunk) (table + (chunk)*TABLE_ROW)
#define STARTS ROW_OF(chunks.count)
#define QUANTILES ROW_OF(chunks.count + 1)

// Samples for each bucket.
#define SAMPLES 8
// Fewer keys are not worth a sample, or leave no room to sort it in.
#define LEAST_SAMPLED max(16ul * SMALLEST_CHUNK, 2ul * SAMPLES * DIGITS)
// A bucket that has this many even shares is crowded.
#define CROWDED 16

typedef struct {
  // The bits of `key_mask` that are not the same in all keys, or none if the keys are sorted.
  ulong differing;
  // The bits that are set in all keys.
  ulong common;
  uint shift, mask, by_cells;
  // Whether the counts say all that there is to know of the items.
  uint is_counted;
} Split;

INLINE void choose_split(Split *split, Key key_mask, global const ulong *table, Chunks chunks) {
  ulong set = 0, clear = 0, unsorted = 0;
  NO_UNROLL for (uint chunk = 0; chunk < chunks.count; chunk++) {
    set |= ROW_OF(chunk)[DIGITS];
    clear |= ROW_OF(chunk)[DIGITS + 1];
    unsorted |= ROW_OF(chunk)[DIGITS + 2];
  }
  const Key differing = unsorted ? set & clear & key_mask : 0;
  const uint shift = split_shift(differing);
  const bool is_one_digit = (differing & ((1ul << shift) - 1)) == 0;
  bool by_cells = false;
  NO_UNROLL for (uint k = CROWDED + 1; chunks.len >= LEAST_SAMPLED && k < DIGITS; k++) {
    by_cells |= !is_one_digit && QUANTILES[k] >> shift == QUANTILES[k - CROWDED] >> shift;
  }
  split->differing = differing;
  split->common = set & ~clear;
  split->shift = by_cells ? shift - min(shift, CELL_BITS - 8u) : shift;
  split->mask = differing >> split->shift;
  split->by_cells = by_cells;
  split->is_counted = !HAS_VALUES && is_one_digit && differing == (set & clear);
}

// Without quantiles each bucket is one cell. A cell that holds several gets a bucket to itself.
BULKY uint first_cell(const Split *split, global const ulong *quantiles, uint bucket) {
  if (!split->by_cells || bucket == 0)
    return bucket;
  if (bucket == DIGITS)
    return split->mask + 1;
  const uint cell = quantiles[bucket] >> split->shift & split->mask;
  return cell + (bucket > 1 && cell == (quantiles[bucket - 1] >> split->shift & split->mask));
}

INLINE void share_out_cells(const Split *split, global const ulong *quantiles,
                            local uchar *lookup) {
  NO_UNROLL for (uint bucket = 0, cell = 0; bucket < DIGITS; bucket++) {
    const uint end = first_cell(split, quantiles, bucket + 1);
    for (; cell < end; cell++)
      lookup[cell] = bucket;
  }
}

INLINE void find_quantiles(Columns data, Columns spare, ulong len, Order order, Key key_mask,
                           global ulong *quantiles) {
  const uint count = SAMPLES * DIGITS;
  const ulong stride = len / count;
  NO_UNROLL for (uint k = 0; k < count; k++) {
    const ulong index = k * stride + (k * 0x9E3779B9u >> 8) % stride;
    move_item(data, index, spare, k, encode(order, data.keys[index]) & key_mask);
  }
  global const Key *sorted = radix_passes(spare, columns_from(spare, count), count, key_mask).keys;
  for (uint k = 0; k < DIGITS; k++)
    quantiles[k] = sorted[k * SAMPLES];
}

// It also looks at the first key of the next chunk.
INLINE void survey(Columns data, Columns spare, Chunks chunks, Order order, Key mask,
                   global ulong *table) {
  OPEN_CHUNK(chunks);
  global const Key *keys = data.keys + chunk_start;
  const Key first = encode(order, keys[0]);
  const ulong pairs = min(chunk_end, chunks.len - 1) - chunk_start;
  Key set = first, clear = ~first, unsorted = 0;
  IN_VECTORS(Key) for (ulong index = 0; index < pairs; index++) {
    const Key code = encode(order, keys[index]), next = encode(order, keys[index + 1]);
    set |= next;
    clear |= ~next;
    unsorted |= (next & mask) < (code & mask);
  }
  ROW_OF(get_group_id(0))[DIGITS] = set;
  ROW_OF(get_group_id(0))[DIGITS + 1] = clear;
  ROW_OF(get_group_id(0))[DIGITS + 2] = unsorted;
  if (get_group_id(0) == 0 && chunks.len >= LEAST_SAMPLED)
    find_quantiles(data, spare, chunks.len, order, mask, QUANTILES);
}

INLINE void count_buckets(Columns data, Chunks chunks, Digit digit, global ulong *table) {
  OPEN_CHUNK(chunks);
  Index counts[DIGITS] = {0};
  count_digits(digit, data.keys + chunk_start, chunk_end - chunk_start, counts);
  for (uint bucket = 0; bucket < DIGITS; bucket++)
    ROW_OF(get_group_id(0))[bucket] = counts[bucket];
}

// Moves the chunk to its places in `spare`, encoded. The first chunk notes where the buckets start.
INLINE void split_buckets(Columns data, Columns spare, Chunks chunks, const Split *split,
                          Digit digit, global ulong *table) {
  OPEN_CHUNK(chunks);
  Index next[DIGITS], total = 0;
  for (uint bucket = 0; bucket < DIGITS; bucket++) {
    NO_UNROLL for (uint other = 0; other < chunks.count; other++) {
      if (other == get_group_id(0))
        next[bucket] = total;
      total += ROW_OF(other)[bucket];
    }
  }
  NO_UNROLL for (uint bucket = 0; get_group_id(0) == 0 && bucket <= DIGITS; bucket++) {
    STARTS[bucket] = bucket < DIGITS ? next[bucket] : total;
  }
  if (!split->is_counted)
    deal(digit, columns_from(data, chunk_start), spare, chunk_end - chunk_start, next, true);
}

// The bits in which the codes of a bucket may differ.
INLINE Key bits_within(const Split *split, global const ulong *quantiles, uint bucket) {
  const uint first = first_cell(split, quantiles, bucket);
  const uint last = first_cell(split, quantiles, bucket + 1) - 1;
  const uint bits = split->shift + 32 - clz(first ^ last);
  return bits < 64 ? split->differing & ((1ul << bits) - 1) : split->differing;
}

// Sorts the group's bucket from `spare` back into `data`.
INLINE void sort_bucket(Columns data, Columns spare, Chunks chunks, const Split *split, Order order,
                        global const ulong *table) {
  const uint bucket = get_group_id(0);
  const Index len = STARTS[bucket + 1] - STARTS[bucket];
  const Columns to = columns_from(data, STARTS[bucket]);
  if (split->is_counted) {
    const Key key = decode(order, split->common | (ulong)bucket << split->shift);
    IN_VECTORS(Key) for (Index index = 0; index < len; index++) { to.keys[index] = key; }
    return;
  }
  sort_serially(columns_from(spare, STARTS[bucket]), to, len,
                bits_within(split, QUANTILES, bucket));
  if (order.flip | order.negative_flip) {
    for (Index index = 0; index < len; index++)
      to.keys[index] = decode(order, to.keys[index]);
  }
}

// The steps share a kernel, since PoCL compiles and links each kernel apart.
KERNEL sort_step(which, data, spare, chunks, order, key_mask, table) {
  local uchar lookup[1 << CELL_BITS];
  if (which == STEP_SURVEY) {
    survey(data, spare, chunks, order, key_mask, table);
    return;
  }
  Split split;
  choose_split(&split, key_mask, table, chunks);
  if (split.differing == 0)
    return;
  if (which != STEP_SORT)
    share_out_cells(&split, QUANTILES, lookup);
  const Digit digit = {order, split.shift, split.mask, true, lookup};
  if (which == STEP_COUNT)
    count_buckets(data, chunks, digit, table);
  else if (which == STEP_SPLIT)
    split_buckets(data, spare, chunks, &split, digit, table);
  else
    sort_bucket(data, spare, chunks, &split, order, table);
}
