// Chooses the passes of a sort from the counts of its digits.
//
// Expects: radix_tile.cl; SPLITS; SEGMENT; COUNTED_ROWS and SPLIT_ROW.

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
INLINE uint list_tail(local const uint *peaks, uint len, global Schedule *schedule) {
  uint tail_len = 0, top = 0, constant_digit = 0;
  for (uint digit = 0; digit < MOST_PASSES; digit++) {
    schedule->tail_digits[digit] = 0;
    if (peaks[digit] == len) {
      constant_digit = digit;
    } else {
      schedule->tail_digits[tail_len++] = digit;
      top = digit + 1;
    }
  }
  // Only a pass writes the numbers.
  while (tail_len % 2 == 1 || tail_len < NUMBERED)
    schedule->tail_digits[tail_len++] = constant_digit;
  schedule->tail_len = tail_len;
  return top;
}

// Whether two passes over the spread should leave small buckets.
INLINE bool spreads_evenly(local const uint *peaks, uint len, global const Schedule *schedule) {
#if SPREADS
  const float largest = (float)peaks[MOST_PASSES] / len * peaks[MOST_PASSES + 1];
  // Doubles of few significant bits, such as small whole numbers, have too many copies.
  const bool are_fine = is_even(peaks[(MANTISSA_BITS - 15) / DIGIT_BITS], len);
  return schedule->spread.scale && schedule->tail_len > 2 && are_fine &&
         with_noise(largest) <= SEGMENT;
#else
  return false;
#endif
}

// Fills in all but the spread, which it keeps only if the head goes by it.
INLINE void choose_passes(local const uint *peaks, uint len, global Schedule *schedule) {
  const uint top = list_tail(peaks, len, schedule);
  const uint passes =
      head_length(peaks, len, top, min(HEAD_SLOTS, sub_sat(schedule->tail_len, 2u)));
  const bool spreads = passes != 2 && spreads_evenly(peaks, len, schedule);
  schedule->head_len = spreads ? 2 : passes;
  schedule->head_digit = spreads ? MOST_PASSES - 2 : top - passes;
  if (!spreads)
    schedule->spread.scale = 0;
  schedule->failed = schedule->head_len == 0;
  schedule->effort = 0;
}

// One group, with the first slot.
KERNEL make_schedule(length, slot, totals) {
  OPEN_GROUP;
  local uint peaks[COUNTED_ROWS]; // The count of each digit's most frequent value.
  for (uint row = group.thread; row < COUNTED_ROWS; row += GROUP)
    peaks[row] = 0;
  SYNC();
  for (uint k = group.thread; k < COUNTED_ROWS * DIGITS; k += GROUP)
    atomic_max(peaks + k / DIGITS, totals[k]);
  SYNC();
  if (group.thread == 0)
    choose_passes(peaks, length, slot.schedule);
#if SPLITS
  barrier(CLK_GLOBAL_MEM_FENCE);
  const uint row = open_pass(slot).row;
  start_row(env, group, totals + row * DIGITS, totals + SPLIT_ROW * DIGITS);
#endif
}
