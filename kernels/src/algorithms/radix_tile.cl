// One stable pass of a radix sort over one tile.
//
// Expects: radix_pass.cl; group_scan.cl, adding up Index; STAGE_VALUES, if values are small enough
// to go through local memory; MATCH_BY_BALLOT.
//
// Each sub-group takes a contiguous part of the tile, in rows of one key a lane. It counts its
// digits; a scan of all counts tells it where in the tile each digit of its own starts; then it
// ranks row after row. The keys are lined up in local memory, and leave in runs of equal digits.

#define LANES CLKIT_SUB_GROUP_SIZE
#define SUB_GROUPS (GROUP / LANES)

// Unrolled, a loop over the counters of all sub-groups ties up registers for each of them.
#ifdef CLKIT_QUIRK_SPILLS_IN_WIDE_SUB_GROUPS
#define OVER_COUNTERS NO_UNROLL
#else
#define OVER_COUNTERS UNROLL
#endif

// A work-item looks after OWNED neighbouring digits, or after none if there are too few.
#define OWNED DIVIDE_UP(DIGITS, GROUP)
#define OWNERS (DIGITS / OWNED)
#define FOR_OWNED(k, digit, thread)                                                                \
  UNROLL for (uint k = 0, digit = (thread)*OWNED; k < OWNED; k++, digit++) if (digit < DIGITS)

typedef struct {
  union {
    struct {
      uint counters[SUB_GROUPS * DIGITS];
#if !MATCH_BY_BALLOT
      uint peers[SUB_GROUPS * DIGITS];
#endif
    } ranking;
    Key codes[TILE];
#if STAGE_VALUES
    Value values[TILE];
#endif
  } stage;
  Index offsets[DIGITS]; // From a key's rank in the tile to its place in the output.
} TileStorage;

// The keys of a tile that one work-item holds.
typedef struct {
#ifdef CLKIT_QUIRK_MISCOMPILES_BARRIERS
  // PoCL 7.1 shares a struct among work-items unless it sees its first member differ among them.
  volatile uint owner;
#endif
  Key codes[KEYS];
  uint ranks[KEYS];
  uint counts[OWNED], starts[OWNED]; // Of the owned digits, in the tile.
#if STAGE_VALUES
  Value values[KEYS];
#endif
} HeldKeys;

INLINE uint first_place(uint thread) { return thread / LANES * (LANES * KEYS) + thread % LANES; }

// Replaces each owned count by the sum of the counts of all lower digits, and gives the sum of all.
INLINE Index scan_digits(Env *env, Group group, Index counts[OWNED]) {
  Index total = 0, before;
  FOR_OWNED(k, digit, group.thread)
    total += counts[k];
  const Index all = scan_group(env, group, total, OWNERS, &before);
  total = group.thread > 0 ? before : 0;
  FOR_OWNED(k, digit, group.thread) {
    const Index count = counts[k];
    counts[k] = total;
    total += count;
  }
  return all;
}

// Turns a row of counts into the places where the digits start. The two may be the same row.
INLINE void start_row(Env *env, Group group, global const Index *counts, global Index *starts) {
  Index owned[OWNED];
  FOR_OWNED(k, digit, group.thread)
    owned[k] = counts[digit];
  scan_digits(env, group, owned);
  FOR_OWNED(k, digit, group.thread)
    starts[digit] = owned[k];
}

// NVIDIA's compiler cannot see where the result came from, and so keeps nothing else in its place.
INLINE uint opaque(uint word) {
#if CLKIT_PTX || defined(CAPPED_REGISTERS)
  __asm__ volatile("" : "+r"(word));
#endif
  return word;
}

#if MATCH_BY_BALLOT

// The lanes whose digit has this `bit` as the caller's has.
INLINE uint agreeing_lanes(clkit_sub_group sg, uint digit, uint bit) {
#if CLKIT_PTX
  // Spelled out, because the compiler spends twice the instructions on the portable form.
  uint lanes;
  __asm__ volatile("{.reg .pred set;and.b32 %0,%1,%2;setp.ne.u32 set,%0,0;"
                   "vote.sync.ballot.b32 %0,set,0xffffffff;@!set not.b32 %0,%0;}"
                   : "=&r"(lanes)
                   : "r"(digit), "r"(bit));
  return lanes;
#else
  const uint lanes = clkit_sub_group_ballot32(sg, (digit & bit) != 0);
  return digit & bit ? lanes : ~lanes;
#endif
}

INLINE uint peers_of(Group group, uint digit) {
  uint peers = ~0u >> (32 - LANES);
  UNROLL for (uint bit = 1; bit < DIGITS; bit *= 2) peers &= agreeing_lanes(group.sg, digit, bit);
  return peers;
}

// Lanes take turns at a counter, which is slower than ballots if more than this many share one.
#define MOST_PEERS 3

INLINE bool is_varied(Group group, uint digit) {
  return clkit_sub_group_ballot32(group.sg, popcount(peers_of(group, digit)) > MOST_PEERS) == 0;
}

INLINE uint rank_row(Group group, uint digit, local TileStorage *storage) {
  const uint lane = group.thread % LANES, slot = group.thread / LANES * DIGITS + digit;
  const uint peers = peers_of(group, digit);
  const uint leader = 31 - clz(peers), below = popcount(peers & ((1u << lane) - 1));
  uint start = 0;
  if (lane == leader)
    start = atomic_add(storage->stage.ranking.counters + slot, below + 1);
  return clkit_sub_group_shuffle_uint(group.sg, start, leader) + below;
}

#else

// Lanes with equal digits meet in one word of local memory. Their leader takes them out again with
// another xor, which may pass the next row's without harm: that saves a third barrier.
INLINE uint rank_row(Group group, uint digit, local TileStorage *storage) {
  const uint lane = group.thread % LANES, slot = group.thread / LANES * DIGITS + digit;
  atomic_xor(storage->stage.ranking.peers + slot, 1u << lane);
  clkit_sub_group_barrier(group.sg);
  const uint peers = storage->stage.ranking.peers[slot];
  const uint rank = storage->stage.ranking.counters[slot] + popcount(peers & ((1u << lane) - 1));
  clkit_sub_group_barrier(group.sg);
  if (peers >> lane == 1) {
    storage->stage.ranking.counters[slot] = rank + 1;
    atomic_xor(storage->stage.ranking.peers + slot, peers);
  }
  return rank;
}

#endif

// Loads `count` keys and counts their digits. Padding has the last digit, and so ranks last.
// Only a whole tile may be taken `in_any_order`, which is not stable. It tells whether the group
// did so, which is quicker where the digits are varied. All judge that by the tile's first row.
INLINE bool count_tile(Group group, Pass pass, Columns from, uint count, local TileStorage *storage,
                       HeldKeys *held, bool in_any_order) {
#ifdef CLKIT_QUIRK_MISCOMPILES_BARRIERS
  held->owner = get_local_id(0);
#endif
  const uint first = first_place(group.thread);
  global const Key *keys = from.keys + first;
  if (count == TILE) {
    FOR_KEYS(i)
      held->codes[i] = keys[i * LANES];
  } else {
    const Key padding = decode(pass.order, ~(Key)0);
    FOR_KEYS(i)
      held->codes[i] = first + i * LANES < count ? keys[i * LANES] : padding;
  }
#if MATCH_BY_BALLOT
  if (in_any_order) {
    const Key code = encode(pass.order, from.keys[group.thread % LANES]);
    in_any_order = is_varied(group, digit_of(pass, code));
  }
#endif
  OVER_COUNTERS for (uint k = 0; k < DIVIDE_UP(SUB_GROUPS * DIGITS, GROUP); k++) {
    const uint slot = k * GROUP + group.thread;
    if (slot < SUB_GROUPS * DIGITS) {
      storage->stage.ranking.counters[slot] = 0;
#if !MATCH_BY_BALLOT
      storage->stage.ranking.peers[slot] = 0;
#endif
    }
  }
  SYNC();
  local uint *counters = storage->stage.ranking.counters + group.thread / LANES * DIGITS;
  if (in_any_order) {
    // A key's turn at its counter ranks it among those of its sub-group. Two turns share a word.
    FOR_KEYS(i) {
      held->codes[i] = encode(pass.order, held->codes[i]);
      const uint turn = atomic_inc(counters + digit_of(pass, held->codes[i]));
      held->ranks[i & ~1] = i % 2 == 1 ? opaque(held->ranks[i & ~1] | turn << 16) : turn;
    }
  } else {
    FOR_KEYS(i) {
      held->codes[i] = encode(pass.order, held->codes[i]);
      held->ranks[i] = digit_of(pass, held->codes[i]);
      atomic_inc(counters + held->ranks[i]);
    }
  }
  SYNC();
  UNROLL for (uint k = 0; k < OWNED; k++) held->counts[k] = 0;
  FOR_OWNED(k, digit, group.thread) {
    OVER_COUNTERS for (uint part = 0; part < SUB_GROUPS; part++) {
      held->counts[k] += storage->stage.ranking.counters[part * DIGITS + digit];
    }
  }
  return in_any_order;
}

// Under the cap on registers, short keys are too many to keep a rank and a digit for each. So the
// first PACKED keys share a word for two ranks, and the others find their digits again.
#ifdef CAPPED_REGISTERS
#define IS_CROWDED (sizeof(Key) <= 4)
#define OVER_STARTS _Pragma("unroll 4")
#else
#define IS_CROWDED false
#define OVER_STARTS OVER_COUNTERS
#endif
#define PACKED (IS_CROWDED ? KEYS / (sizeof(Key) < 4 ? 4 : 3) * 2 : 0)

INLINE void rank_in_order(Group group, Pass pass, local TileStorage *storage, HeldKeys *held) {
  FOR_KEYS(i) {
    // Only a spread's digit is worth a register.
    const uint digit = SPREADS ? held->ranks[i] : digit_of(pass, held->codes[i]);
    held->ranks[i] = rank_row(group, digit, storage);
    if (i < PACKED && i % 2 == 1)
      held->ranks[i - 1] = opaque(held->ranks[i - 1] | held->ranks[i] << 16);
  }
}

INLINE void rank_by_turns(Group group, Pass pass, local const TileStorage *storage,
                          HeldKeys *held) {
  local const uint *starts = storage->stage.ranking.counters + group.thread / LANES * DIGITS;
  FOR_KEYS(i) {
    held->ranks[i & ~1] += starts[digit_of(pass, held->codes[i])] << i % 2 * 16;
    if (i % 2 == 1)
      held->ranks[i] = held->ranks[i & ~1] >> 16;
    if (i % 2 == 1 && i >= PACKED)
      held->ranks[i & ~1] &= 0xffff;
  }
}

// After count_tile, lines the keys up in local memory. They come from `origin` on, of all that are
// sorted. A barrier must follow.
INLINE void rank_tile(Env *env, Group group, Pass pass, Columns from, Index origin, uint count,
                      bool in_any_order, local TileStorage *storage, HeldKeys *held) {
  FOR_KEYS(i) {
    if (IS_CROWDED && i >= PACKED)
      held->codes[i] = opaque(held->codes[i]);
  }
  Index starts[OWNED];
  UNROLL for (uint k = 0; k < OWNED; k++) starts[k] = held->counts[k];
  scan_digits(env, group, starts);
  FOR_OWNED(k, digit, group.thread) {
    uint start = held->starts[k] = starts[k];
    OVER_STARTS for (uint part = 0; part < SUB_GROUPS; part++) {
      local uint *counter = storage->stage.ranking.counters + part * DIGITS + digit;
      const uint counted = *counter;
      *counter = start;
      start += counted;
    }
  }
  SYNC();
  if (in_any_order)
    rank_by_turns(group, pass, storage, held);
  else
    rank_in_order(group, pass, storage, held);
  SYNC(); // The keys take the place of the counters.
  FOR_KEYS(i) {
    const uint rank = i < PACKED ? held->ranks[i & ~1] >> i % 2 * 16 & 0xffff : held->ranks[i];
    storage->stage.codes[rank] = held->codes[i];
  }
#if STAGE_VALUES
  const uint first = first_place(group.thread);
  global const Value *values = from.values + first;
#if NUMBERED
  FOR_KEYS(i) {
    const uint place = first + i * LANES;
    held->values[i] = pass.number > 0 && place < count ? values[i * LANES] : origin + place;
  }
#else
  FOR_KEYS(i)
    held->values[i] = first + i * LANES < count ? values[i * LANES] : ZERO_OF(Value);
#endif
#endif
}

INLINE void store_keys(Group group, Pass pass, global Key *keys, uint count,
                       local const TileStorage *storage, Index places[KEYS]) {
  FOR_KEYS(i) {
    const uint rank = i * GROUP + group.thread;
    const Key code = storage->stage.codes[rank];
    places[i] = storage->offsets[digit_of(pass, code)] + rank;
    if (count == TILE || rank < count)
      keys[places[i]] = decode(pass.order, code);
  }
}

// After rank_tile, and once `offsets` is written, stores the tile.
INLINE void scatter_tile(Group group, Pass pass, Columns from, Columns to, uint count,
                         local TileStorage *storage, const HeldKeys *held) {
  SYNC();
  Index places[KEYS];
  // A whole tile gets a copy without branches.
  if (count == TILE)
    store_keys(group, pass, to.keys, TILE, storage, places);
  else
    store_keys(group, pass, to.keys, count, storage, places);
#if STAGE_VALUES
  SYNC(); // The values take the place of the keys.
  FOR_KEYS(i)
    storage->stage.values[held->ranks[i]] = held->values[i];
  SYNC();
  FOR_KEYS(i) {
    const uint rank = i * GROUP + group.thread;
    if (rank < count)
      to.values[places[i]] = storage->stage.values[rank];
  }
#elif HAS_VALUES
  FOR_KEYS(i) {
    const uint place = first_place(group.thread) + i * LANES;
    const Index target = storage->offsets[digit_of(pass, held->codes[i])] + held->ranks[i];
    if (place < count)
      to.values[target] = from.values[place];
  }
#endif
}

// All passes over an input that fits one tile, in one launch of one group. They alternate between
// `data` and `spare`.
KERNEL sort_one_tile(data, spare, length, slot) {
  OPEN_GROUP;
  local TileStorage storage;
  const uint len = length;
  slot.schedule = 0;
  NO_UNROLL for (slot.number = 0; slot.low_bit + slot.number * DIGIT_BITS < slot.high_bit;
                 slot.number++) {
    const Pass pass = open_pass(slot);
    const Columns from = slot.number % 2 == 0 ? data : spare,
                  to = slot.number % 2 == 0 ? spare : data;
    HeldKeys held;
    count_tile(group, pass, from, len, &storage, &held, false);
    rank_tile(env, group, pass, from, 0, len, false, &storage, &held);
    FOR_OWNED(k, digit, group.thread)
      storage.offsets[digit] = 0;
    scatter_tile(group, pass, from, to, len, &storage, &held);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
