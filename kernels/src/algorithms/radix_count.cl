// Counts every digit of the keys in one read.
//
// Expects: radix_pass.cl; MOST_COPIES; COUNTED_ROWS; WIDE_INDEX, if Index has 64 bits.

#if WIDE_INDEX
#define atomic_add_index atom_add
#else
#define atomic_add_index atomic_add
#endif

// Lanes spread over copies of each counter, so that fewer meet in one bank.
#define COPIES (GROUP < 64 ? 1 : MOST_PASSES <= 4 ? MOST_COPIES : MOST_COPIES / 2)

INLINE void count_code(local uint *own, Spread spread, Key code) {
  UNROLL for (uint digit = 0; digit < MOST_PASSES; digit++) {
    const uint value = (uint)(code >> (digit * DIGIT_BITS)) % DIGITS;
    atomic_inc(own + (digit * DIGITS + value) * COPIES);
  }
  if (SPREADS && spread.scale) {
    const uint bucket = (uint)(position_of(spread, code) >> (KEY_BITS - 2 * DIGIT_BITS));
    atomic_inc(own + (MOST_PASSES * DIGITS + bucket % DIGITS) * COPIES);
    atomic_inc(own + ((MOST_PASSES + 1) * DIGITS + bucket / DIGITS) * COPIES);
  }
}

// Adds this group's chunk to `totals[digit][value]`. Also clears the rows of `counts` that
// radix_onesweep.cl will use.
KERNEL count_all_digits(from, chunks, slot, totals, counts, rows) {
  OPEN_CHUNK(chunks);
  local uint counters[COUNTED_ROWS * DIGITS * COPIES];
  for (uint k = get_local_id(0); k < COUNTED_ROWS * DIGITS * COPIES; k += GROUP)
    counters[k] = 0;
  if (DEVICE_LENGTH)
    rows = min((ulong)rows, DIVIDE_UP(chunks.len, TILE) + 1);
  for (uint word = get_global_id(0); word < rows * DIGITS; word += (uint)chunks.count * GROUP)
    counts[word] = 0;
  SYNC();

  const Spread spread = SPREADS && slot.schedule ? slot.schedule->spread : ZERO_OF(Spread);
  local uint *own = counters + get_local_id(0) % COPIES;
  COUNT_CHUNK(from, count_code(own, spread, sorted_bits(slot, keys[i])));
  SYNC();

  for (uint k = get_local_id(0); k < COUNTED_ROWS * DIGITS; k += GROUP) {
    Index count = 0;
    UNROLL for (uint copy = 0; copy < COPIES; copy++) count += counters[k * COPIES + copy];
    if (count > 0)
      atomic_add_index(totals + k, count);
  }
}
