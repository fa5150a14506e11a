// Which passes a sort runs, and how a kernel finds its own.
//
// Expects: radix_spread.cl; index_sum.cl; DIGIT_BITS, DIGITS and KEYS; MOST_PASSES and HEAD_SLOTS;
// Slot; ADAPTIVE.
//
// A digit that is the same in all keys needs no pass. And if the keys are spread evenly, passes
// over the highest digits of their positions alone (the head) leave buckets so small that
// radix_finish.cl sorts them in local memory. Should that fail, passes over all digits (the tail)
// follow after all.
//
// The host does not wait for the schedule. It queues every pass that might be needed, each with a
// slot number, and those that are not needed end at once. Head and tail each run an even number of
// passes, so a slot always reads from the same side.

#define TILE (GROUP * KEYS)
#define FOR_KEYS(i) UNROLL for (uint i = 0; i < KEYS; i++)

typedef struct {
  Order order;
  Spread spread;
  uint shift, mask;
  uint row;    // Of the totals.
  uint number; // Of passes that ran before it.
} Pass;

// The bits of a key's code that are sorted, moved to the bottom.
INLINE Key sorted_bits(Slot slot, Key key) {
  const Key mask = (Key) ~(Key)0 >> (KEY_BITS - (slot.high_bit - slot.low_bit));
  return (encode(slot.order, key) >> slot.low_bit) & mask;
}

INLINE bool is_needed(Slot slot) {
  if (!ADAPTIVE || !slot.schedule)
    return true;
  if (slot.number < HEAD_SLOTS)
    return slot.number < slot.schedule->head_len;
  return slot.number - HEAD_SLOTS < slot.schedule->tail_len && slot.schedule->failed;
}

// The pass means nothing if it is not needed. Without a schedule, the slot's number is the digit.
INLINE Pass open_pass(Slot slot) {
  global const Schedule *schedule = slot.schedule;
  Spread spread = {};
  uint digit = slot.number, number = slot.number;
  if (ADAPTIVE && schedule && slot.number < HEAD_SLOTS) {
    spread = schedule->spread;
    digit = schedule->head_digit + slot.number;
  } else if (ADAPTIVE && schedule) {
    digit = schedule->tail_digits[slot.number - HEAD_SLOTS];
    number = schedule->head_len + slot.number - HEAD_SLOTS;
  }
  const uint shift = slot.low_bit + digit * DIGIT_BITS;
  const uint mask = (1u << min(slot.high_bit - shift, (uint)DIGIT_BITS)) - 1;
  const Pass pass = {slot.order, spread, shift, mask, SPREADS && spread.scale ? digit + 2 : digit,
                     number};
  return pass;
}

// Declares `pass`, or ends the kernel.
#define OPEN_PASS                                                                                  \
  if (!is_needed(slot))                                                                            \
    return;                                                                                        \
  const Pass pass = open_pass(slot)

// For a kernel that may not end early, which would crash PoCL 7.1's compiler: a pass that is not
// needed has no keys.
#define OPEN_PASS_AND_CHUNK                                                                        \
  const Pass pass = open_pass(slot);                                                               \
  chunks.len = is_needed(slot) ? chunks.len : 0;                                                   \
  OPEN_CHUNK(chunks)

// Neighbouring keys that are loaded at once, and the loads that go out before the first is used.
#define WORD_KEYS (16 / sizeof(Key))
#ifdef CLKIT_QUIRK_SPILLS_IN_WIDE_SUB_GROUPS
#define WORDS_AT_ONCE 1
#else
#define WORDS_AT_ONCE (sizeof(Key) < 4 ? 2 : 4)
#endif
typedef union {
  uint4 word;
  Key keys[WORD_KEYS];
} KeyWord;

// Evaluates COUNT, an expression of `key`, for each key of this group's chunk, in any order.
#define COUNT_CHUNK(from, COUNT)                                                                   \
  global const Key *first_key = from.keys + chunk_start;                                           \
  const uint key_count = chunk_end - chunk_start;                                                  \
  const uint lead = min((uint)(-(size_t)first_key % 16 / sizeof(Key)), key_count);                 \
  const uint word_count = (key_count - lead) / WORD_KEYS;                                          \
  NO_UNROLL for (uint start = get_local_id(0); start < word_count;                                 \
                 start += WORDS_AT_ONCE * GROUP) {                                                 \
    KeyWord loaded[WORDS_AT_ONCE];                                                                 \
    UNROLL for (uint k = 0; k < WORDS_AT_ONCE; k++) {                                              \
      loaded[k].word =                                                                             \
          ((global const uint4 *)(first_key + lead))[min(start + k * GROUP, word_count - 1)];      \
    }                                                                                              \
    UNROLL for (uint k = 0; k < WORDS_AT_ONCE; k++) {                                              \
      if (start + k * GROUP < word_count) {                                                        \
        UNROLL for (uint j = 0; j < WORD_KEYS; j++) {                                              \
          const Key key = loaded[k].keys[j];                                                       \
          COUNT;                                                                                   \
        }                                                                                          \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
  NO_UNROLL for (uint k = get_local_id(0); k < key_count - word_count * WORD_KEYS; k += GROUP) {   \
    const Key key = first_key[k < lead ? k : k + word_count * WORD_KEYS];                          \
    COUNT;                                                                                         \
  }

INLINE uint digit_of(Pass pass, Key code) {
  return (uint)(position_of(pass.spread, code) >> pass.shift) & pass.mask;
}
