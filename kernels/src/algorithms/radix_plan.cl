// Which passes a sort runs, and how a kernel finds its own.
//
// Expects: radix_spread.cl; index_sum.cl; DIGIT_BITS and KEYS; ADAPTIVE.
//
// A digit that is the same in all keys needs no pass. And if the keys are spread evenly, passes
// over the highest digits of their positions alone (the head) leave buckets so small that
// radix_finish.cl sorts them in local memory. Should that fail, passes over all digits (the tail)
// follow after all.
//
// The host does not wait for the plan. It queues every pass that might be needed, each with a slot
// number, and those that are not needed end at once. Head and tail each run an even number of
// passes, so a slot always reads from the same side.

#define DIGITS (1u << DIGIT_BITS)
#define TILE (GROUP * KEYS)
#define FOR_KEYS(i) UNROLL for (uint i = 0; i < KEYS; i++)
#define MOST_PASSES DIVIDE_UP(KEY_BITS, DIGIT_BITS)
#define HEAD_SLOTS (MOST_PASSES / 4 * 2)

// The table of totals has a row for each digit, and two for the highest digits of a spread. Two
// rows for radix_onesweep.cl follow, and three for radix_split.cl.
#define COUNTED_ROWS (MOST_PASSES + 2 * SPREADS)
#define SPLIT_ROW (COUNTED_ROWS + 2)

typedef struct {
  Spread spread; // First, so that choose_spread can be given the plan.
  uint head_len, tail_len;
  uint head_digit; // The lowest; the others are next to it.
  uint failed;     // Some bucket or bin was too large, or none was made, so the tail must run.
  uint effort;     // Spent so far on large bins.
  uchar tail_digits[MOST_PASSES];
} Plan;

typedef struct {
  Order order;
  Spread spread;
  uint shift, mask;
  uint row;    // Of the totals.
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
  return slot - HEAD_SLOTS < plan->tail_len && plan->failed;
}

// The pass means nothing if it is not needed.
INLINE Pass open_pass(PASS_PARAMETERS) {
  OPEN_ORDER;
  Spread spread = {};
  uint digit = slot, number = slot;
  if (ADAPTIVE && plan && slot < HEAD_SLOTS) {
    spread = plan->spread;
    digit = plan->head_digit + slot;
  } else if (ADAPTIVE && plan) {
    digit = plan->tail_digits[slot - HEAD_SLOTS];
    number = plan->head_len + slot - HEAD_SLOTS;
  }
  const uint shift = low_bit + digit * DIGIT_BITS;
  const uint mask = (1u << min(high_bit - shift, (uint)DIGIT_BITS)) - 1;
  const Pass pass = {order, spread, shift, mask, SPREADS && spread.scale ? digit + 2 : digit,
                     number};
  return pass;
}

// Declares `pass`, or ends the kernel.
#define OPEN_PASS                                                                                  \
  if (!is_needed(plan, slot))                                                                      \
    return;                                                                                        \
  const Pass pass = open_pass(flip, negative_flip, low_bit, high_bit, plan, slot)

INLINE uint digit_of(Pass pass, Key code) {
  return (uint)(position_of(pass.spread, code) >> pass.shift) & pass.mask;
}
