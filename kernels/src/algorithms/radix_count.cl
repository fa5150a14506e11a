// Counts every digit of the keys in one read.
//
// Expects: radix_pass.cl; MOST_COPIES; COUNTED_ROWS; WIDE_INDEX, if Index has 64 bits.

#if WIDE_INDEX
#define atomic_add_index atom_add
#else
#define atomic_add_index atomic_add
#endif

// Lanes spread over copies of each counter, so that fewer meet in one bank. To make room for more,
// two rows share their words, and are emptied before a half can overflow.
#define COPIES (GROUP < 64 ? 1 : MOST_PASSES <= 4 ? MOST_COPIES : MOST_COPIES / 2)
#define COUNTER_WORDS (DIVIDE_UP(COUNTED_ROWS, 2) * DIGITS * COPIES)
#define KEYS_AT_ONCE (65000 * COPIES)

INLINE void count_in_row(local uint *own, uint row, uint value) {
  atomic_add(own + (row / 2 * DIGITS + value) * COPIES, 1u << row % 2 * 16);
}

INLINE void count_code(local uint *own, Spread spread, Key code) {
  UNROLL for (uint digit = 0; digit < MOST_PASSES; digit++) {
    count_in_row(own, digit, (uint)(code >> (digit * DIGIT_BITS)) % DIGITS);
  }
  if (SPREADS && spread.scale) {
    const uint bucket = (uint)(position_of(spread, code) >> (KEY_BITS - 2 * DIGIT_BITS));
    count_in_row(own, MOST_PASSES, bucket % DIGITS);
    count_in_row(own, MOST_PASSES + 1, bucket / DIGITS);
  }
}

// The whole group calls it.
INLINE void count_keys(Columns from, Slot slot, ulong chunk_start, ulong chunk_end,
                       local uint *counters, global Index *totals) {
  for (uint k = get_local_id(0); k < COUNTER_WORDS; k += GROUP)
    counters[k] = 0;
  SYNC();
  const Spread spread = SPREADS && slot.schedule ? slot.schedule->spread : ZERO_OF(Spread);
  local uint *own = counters + get_local_id(0) % COPIES;
  COUNT_CHUNK(from, count_code(own, spread, sorted_bits(slot, key)));
  SYNC();
  for (uint k = get_local_id(0); k < COUNTED_ROWS * DIGITS; k += GROUP) {
    const uint row = k / DIGITS;
    local const uint *copies = counters + (row / 2 * DIGITS + k % DIGITS) * COPIES;
    Index count = 0;
    _Pragma("unroll 4") for (uint copy = 0; copy < COPIES; copy++) {
      count += copies[(copy + k / 2) % COPIES] >> row % 2 * 16 & USHRT_MAX;
    }
    if (count > 0)
      atomic_add_index(totals + k, count);
  }
  SYNC();
}

// Adds this group's chunk to `totals[digit][value]`. Also clears the rows of `counts` that
// radix_onesweep.cl will use.
KERNEL count_all_digits(from, chunks, slot, totals, counts, rows) {
  OPEN_CHUNK(chunks);
  local uint counters[COUNTER_WORDS];
  if (DEVICE_LENGTH)
    rows = min((ulong)rows, DIVIDE_UP(chunks.len, TILE) + 1);
  for (uint word = get_global_id(0); word < rows * DIGITS; word += (uint)chunks.count * GROUP)
    counts[word] = 0;
  for (ulong start = chunk_start; start < chunk_end; start += KEYS_AT_ONCE)
    count_keys(from, slot, start, min(start + KEYS_AT_ONCE, chunk_end), counters, totals);
}
