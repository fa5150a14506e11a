// Counts every digit of the keys in one read, and plans from those counts which passes to run.
//
// Expects: radix_keys.cl; index_sum.cl; DIGIT_BITS, KEYS and MOST_COPIES; ADAPTIVE, and with it
// SEGMENT.
//
// A digit that is the same in all keys needs no pass. And if the keys are spread evenly, passes
// over their highest digits alone (the head) leave buckets so small that radix_finish.cl sorts them
// in local memory. Should that fail, passes over all digits (the tail) follow after all.
//
// The host does not wait for the plan. It queues every pass that might be needed, each with a slot
// number, and those that are not needed end at once. Head and tail each run an even number of
// passes, so a slot always reads from the same side.

#define DIGITS (1u << DIGIT_BITS)
#define TILE (GROUP * KEYS)
#define FOR_KEYS(i) UNROLL for (uint i = 0; i < KEYS; i++)
#define MOST_PASSES DIVIDE_UP(KEY_BITS, DIGIT_BITS)
#define HEAD_SLOTS (MOST_PASSES / 4 * 2)

typedef struct {
  uint head_len, tail_len;
  uint head_digit; // The lowest; the others are next to it.
  uint failed;     // Some bucket or bin was too large.
  uint effort;     // Spent so far on large bins.
  uchar tail_digits[MOST_PASSES];
} Plan;

typedef struct {
  Order order;
  uint shift, mask;
  uint digit;  // Counted from the lowest that is sorted.
  uint number; // Of passes that ran before it.
} Pass;

// Without a plan, the slot is the digit.
#define PASS_PARAMETERS                                                                            \
  ORDER_PARAMETERS, uint low_bit, uint high_bit, global const Plan *plan, uint slot

INLINE bool is_needed(global const Plan *plan, uint slot) {
  if (!ADAPTIVE || !plan)
    return true;
  if (slot < HEAD_SLOTS)
    return slot < plan->head_len;
  return slot - HEAD_SLOTS < plan->tail_len && (plan->head_len == 0 || plan->failed);
}

INLINE Pass open_pass(PASS_PARAMETERS) {
  OPEN_ORDER;
  uint digit = slot, number = slot;
  if (ADAPTIVE && plan && is_needed(plan, slot)) {
    digit = slot < HEAD_SLOTS ? plan->head_digit + slot : plan->tail_digits[slot - HEAD_SLOTS];
    number = slot < HEAD_SLOTS ? slot : plan->head_len + slot - HEAD_SLOTS;
  }
  const uint shift = low_bit + digit * DIGIT_BITS;
  const Pass pass = {order, shift, (1u << min(high_bit - shift, (uint)DIGIT_BITS)) - 1, digit,
                     number};
  return pass;
}

// Declares `pass`, or ends the kernel.
#define OPEN_PASS                                                                                  \
  if (!is_needed(plan, slot))                                                                      \
    return;                                                                                        \
  const Pass pass = open_pass(flip, negative_flip, low_bit, high_bit, plan, slot)

INLINE uint digit_of(Pass pass, Key code) { return (uint)(code >> pass.shift) & pass.mask; }

#if SINGLE_PASS || ADAPTIVE

// Lanes spread over copies of each counter, so that fewer meet in one bank.
#define COPIES (GROUP < 64 ? 1 : MOST_PASSES <= 4 ? MOST_COPIES : MOST_COPIES / 2)

// Adds this group's chunk to `totals[digit][value]`. Also clears `board`.
KERNEL count_all_digits(ENV_PARAMETERS, COLUMN_PARAMETERS(from), ulong len, ulong chunk,
                        ORDER_PARAMETERS, uint low_bit, ulong key_mask, global Index *totals,
                        global uint *board, uint board_len) {
  OPEN_COLUMNS(from);
  OPEN_ORDER;
  OPEN_CHUNK(len, chunk);
  local uint counters[MOST_PASSES * DIGITS * COPIES];
  const uint thread = get_local_id(0);
  for (uint slot = thread; slot < MOST_PASSES * DIGITS * COPIES; slot += GROUP)
    counters[slot] = 0;
  for (uint word = get_global_id(0); word < board_len; word += get_global_size(0))
    board[word] = 0;
  SYNC();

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
      }
    }
  }
  SYNC();

  for (uint slot = thread; slot < MOST_PASSES * DIGITS; slot += GROUP) {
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

// The number of passes below `top` that should leave small buckets over an even next digit, or 0.
// The largest bucket is estimated as if the digits were independent.
INLINE uint head_length(local const uint *peaks, uint len, uint top, uint tail_len) {
  float largest = len;
  for (uint passes = 2; passes <= HEAD_SLOTS && passes < min(top, tail_len); passes += 2) {
    largest *= (float)peaks[top - passes] / len * ((float)peaks[top - passes + 1] / len);
    if (with_noise(largest) <= SEGMENT &&
        peaks[top - passes - 1] <= with_noise(1.25f * len / DIGITS))
      return passes;
  }
  return 0;
}

// One group.
KERNEL make_plan(ENV_PARAMETERS, uint len, global const Index *totals, global Plan *plan) {
  local uint peaks[MOST_PASSES]; // The count of each digit's most frequent value.
  const uint thread = get_local_id(0);
  for (uint digit = thread; digit < MOST_PASSES; digit += GROUP)
    peaks[digit] = 0;
  SYNC();
  for (uint slot = thread; slot < MOST_PASSES * DIGITS; slot += GROUP)
    atomic_max(peaks + slot / DIGITS, totals[slot]);
  SYNC();
  if (thread > 0)
    return;

  uint tail_len = 0, top = 0, constant_digit = 0;
  for (uint digit = 0; digit < MOST_PASSES; digit++) {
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
  plan->head_len = head_length(peaks, len, top, tail_len);
  plan->head_digit = top - plan->head_len;
  plan->failed = plan->effort = 0;
}

#endif
