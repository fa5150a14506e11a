// Counts every digit of the keys in one read, and makes the plan from those counts.
//
// Expects: radix_tile.cl; MOST_COPIES; SPLITS; SEGMENT, if ADAPTIVE.

#if SINGLE_PASS || ADAPTIVE

// Lanes spread over copies of each counter, so that fewer meet in one bank.
#define COPIES (GROUP < 64 ? 1 : MOST_PASSES <= 4 ? MOST_COPIES : MOST_COPIES / 2)

// Adds this group's chunk to `totals[digit][value]`. Also clears `board`.
KERNEL count_all_digits(ENV_PARAMETERS, COLUMN_PARAMETERS(from), ulong len, ulong chunk,
                        ORDER_PARAMETERS, uint low_bit, ulong key_mask, global const Plan *plan,
                        global Index *totals, global uint *board, uint board_len) {
  OPEN_ENV;
  OPEN_COLUMNS(from);
  OPEN_ORDER;
  OPEN_CHUNK(len, chunk);
  local uint counters[COUNTED_ROWS * DIGITS * COPIES];
  const uint thread = get_local_id(0);
  for (uint slot = thread; slot < COUNTED_ROWS * DIGITS * COPIES; slot += GROUP)
    counters[slot] = 0;
  for (uint word = get_global_id(0); word < board_len; word += get_global_size(0))
    board[word] = 0;
  SYNC();

  const Spread spread = SPREADS && plan ? plan->spread : ZERO_OF(Spread);
  local uint *own = counters + thread % COPIES;
  for (ulong start = chunk_start; start < chunk_end; start += TILE) {
    const uint count = min(chunk_end - start, (ulong)TILE);
    global const Key *source = from.keys + start + thread;
    Key keys[KEYS];
    FOR_KEYS(i)
      keys[i] = i * GROUP + thread < count ? source[i * GROUP] : 0;
    FOR_KEYS(i) {
      const Key code = (encode(order, keys[i]) >> low_bit) & (Key)key_mask;
      if (i * GROUP + thread < count) {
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
    }
  }
  SYNC();

  for (uint slot = thread; slot < COUNTED_ROWS * DIGITS; slot += GROUP) {
    Index count = 0;
    UNROLL for (uint copy = 0; copy < COPIES; copy++) count += counters[slot * COPIES + copy];
    if (count > 0)
      atomic_add_index(totals + slot, count);
  }
}

#endif

#if ADAPTIVE

// What chance may add to an expected count.
INLINE float with_noise(float count) { return count + 5 * sqrt(count); }

INLINE bool is_even(uint peak, uint len) { return peak <= with_noise(1.25f * len / DIGITS); }

// The number of passes below `top` that should leave small buckets over an even next digit, or 0.
// The largest bucket is estimated as if the digits were independent.
INLINE uint head_length(local const uint *peaks, uint len, uint top, uint most_passes) {
  float largest = len;
  for (uint passes = 2; passes <= most_passes && passes < top; passes += 2) {
    largest *= (float)peaks[top - passes] / len * ((float)peaks[top - passes + 1] / len);
    if (with_noise(largest) <= SEGMENT && is_even(peaks[top - passes - 1], len))
      return passes;
  }
  return 0;
}

// Lists the digits that vary, and gives the highest of them, plus 1.
INLINE uint plan_tail(local const uint *peaks, uint len, global Plan *plan) {
  uint tail_len = 0, top = 0, constant_digit = 0;
  for (uint digit = 0; digit < MOST_PASSES; digit++) {
    plan->tail_digits[digit] = 0;
    if (peaks[digit] == len) {
      constant_digit = digit;
    } else {
      plan->tail_digits[tail_len++] = digit;
      top = digit + 1;
    }
  }
  if (tail_len % 2 == 1)
    plan->tail_digits[tail_len++] = constant_digit;
  plan->tail_len = tail_len;
  return top;
}

// Whether two passes over the spread should leave small buckets.
INLINE bool spreads_evenly(local const uint *peaks, uint len, global const Plan *plan) {
#if SPREADS
  const float largest = (float)peaks[MOST_PASSES] / len * peaks[MOST_PASSES + 1];
  // Doubles of few significant bits, such as small whole numbers, have too many copies.
  const bool are_fine = is_even(peaks[(MANTISSA_BITS - 15) / DIGIT_BITS], len);
  return plan->spread.scale && plan->tail_len > 2 && are_fine && with_noise(largest) <= SEGMENT;
#else
  return false;
#endif
}

// Fills in all but the spread, which it keeps only if the head goes by it.
INLINE void plan_passes(local const uint *peaks, uint len, global Plan *plan) {
  const uint top = plan_tail(peaks, len, plan);
  const uint passes = head_length(peaks, len, top, min(HEAD_SLOTS, sub_sat(plan->tail_len, 2u)));
  const bool spreads = passes != 2 && spreads_evenly(peaks, len, plan);
  plan->head_len = spreads ? 2 : passes;
  plan->head_digit = spreads ? MOST_PASSES - 2 : top - passes;
  if (!spreads)
    plan->spread.scale = 0;
  plan->failed = plan->head_len == 0;
  plan->effort = 0;
}

// One group.
KERNEL make_plan(ENV_PARAMETERS, uint len, global Index *totals, global Plan *plan) {
  OPEN_ENV;
  OPEN_GROUP;
  local uint peaks[COUNTED_ROWS]; // The count of each digit's most frequent value.
  for (uint row = group.thread; row < COUNTED_ROWS; row += GROUP)
    peaks[row] = 0;
  SYNC();
  for (uint slot = group.thread; slot < COUNTED_ROWS * DIGITS; slot += GROUP)
    atomic_max(peaks + slot / DIGITS, totals[slot]);
  SYNC();
  if (group.thread == 0)
    plan_passes(peaks, len, plan);
#if SPLITS
  barrier(CLK_GLOBAL_MEM_FENCE);
  const uint row = open_pass(0, 0, 0, KEY_BITS, plan, 0).row;
  start_row(env, group, totals + row * DIGITS, totals + SPLIT_ROW * DIGITS);
#endif
}

#endif
