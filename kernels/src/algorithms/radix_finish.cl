// Finishes a sort whose keys are in order by their buckets, in place and stably.
//
// Expects: radix_pass.cl and group_scan.cl; SEGMENT, the most keys that a group holds, below 2^13;
// WINDOW, which is no larger; BIN_BITS; PICKS_STAGED_VALUES, if the values of a segment fit in
// local memory.
//
// A bucket is a run of keys whose positions have the same leading bits, and a segment is whole
// buckets. A group deals its segment out to bins by the positions' next bits, about one key to a
// bin, and ranks each key by comparing it with the others of its bin. Short bare keys in small bins
// take a quicker way.

#define BINS (1u << BIN_BITS)
#define SEGMENT_KEYS DIVIDE_UP(SEGMENT, GROUP)
#define FOR_SEGMENT(i) UNROLL for (int i = 0; i < SEGMENT_KEYS; i++)
// Whether this work-item's key `i` is among the segment's first `len`.
#define IS_BELOW(i, len) ((i)*GROUP < (int)((len)-group.thread))

// Two bins share a word. A work-item scans an odd number of words, so that all are in different
// banks.
#define WORDS_EACH (DIVIDE_UP(BINS / 2 + 1, GROUP) | 1)
#define SCANNERS DIVIDE_UP(BINS / 2 + 1, WORDS_EACH)
#define BIN_WORDS (SCANNERS * WORDS_EACH)

// A power of two. Even keys put more in some bin of about one segment in 200.
#define SMALL_BIN 8

// Ranking takes the square of a bin's size. Bins above this size draw on a budget for the whole
// sort.
#define LARGE_BIN 16
#define EFFORT_UNIT 1024
#define EFFORT_BUDGET(len) (8 * ((len) / EFFORT_UNIT) + 4 * (SEGMENT * SEGMENT / EFFORT_UNIT))

// How a key's bucket is found.
typedef struct {
  Order order;
  Spread spread;
  uint shift;
} Buckets;

INLINE Key bucket_of(Buckets buckets, Key key) {
  return position_of(buckets.spread, encode(buckets.order, key)) >> buckets.shift;
}

// A search for the first place from `low` on whose bucket is not below `bucket`, or else `high`.
typedef struct {
  Key bucket;
  uint low, high;
} Search;

// For the start of the bucket at `place`, or for its end. The two are more than SEGMENT apart if
// the true ones are. Past the keys, both are `len`.
INLINE Search open_search(global const Key *keys, uint len, Buckets buckets, uint place, bool end) {
  const Key bucket = bucket_of(buckets, keys[min(place, len - 1)]) + end;
  const uint low = place >= len ? len : end ? place : sub_sat(place, (uint)SEGMENT);
  const Search search = {bucket, low, min(end ? place + SEGMENT + 1 : place, len)};
  return search;
}

// One work-item for each window of keys. It takes the buckets from the one at the window's start up
// to the one at the next window's, as one segment, or as two if they are too many.
KERNEL cut_segments(data, length, order, schedule, segments) {
  const uint window = get_global_id(0), len = length;
  const Buckets buckets = {order, schedule->spread, schedule->head_digit * DIGIT_BITS};
  if (window >= DIVIDE_UP(len, WINDOW))
    return;
  uint start = 0, middle = 0, end = 0;
  if (schedule->head_len > 0) {
    // In lock step, since each load waits for memory.
    Search searches[3];
    UNROLL for (uint k = 0; k < 3; k++) {
      searches[k] = open_search(data.keys, len, buckets, (window + k / 2) * WINDOW, k == 1);
    }
    for (uint step = 1u << (31 - clz(SEGMENT + 1u)); step > 0; step /= 2) {
      UNROLL for (uint k = 0; k < 3; k++) {
        const uint probe = searches[k].low + step - 1;
        const Key found = bucket_of(buckets, data.keys[min(probe, len - 1)]);
        searches[k].low += probe < searches[k].high && found < searches[k].bucket ? step : 0;
      }
    }
    if (searches[1].low - searches[0].low > SEGMENT) {
      atomic_xchg(&schedule->failed, 1);
    } else {
      start = searches[0].low;
      end = searches[2].low;
      middle = end - start > SEGMENT ? searches[1].low : end;
    }
  }
  // An empty segment starts inside the data: Intel's CPU runtime may load its first key regardless.
  segments[2 * window] = (uint2)(start, middle - start);
  segments[2 * window + 1] = (uint2)(end > middle ? middle : 0, end - middle);
}

typedef struct {
  union {
    struct {
      Key codes[SEGMENT];
#if HAS_VALUES
      ushort origins[SEGMENT];
#endif
      uint bins[BIN_WORDS]; // Counts at first, then starts.
    };
#if PICKS_STAGED_VALUES
    Value values[SEGMENT];
#endif
  };
  uint effort;
  uint crowded; // Some bin holds more than SMALL_BIN keys.
  uint mixed;   // And the staged keys are not in order yet.
} SegmentStorage;

INLINE uint bin_start(local const SegmentStorage *storage, uint bin) {
  return ((local const ushort *)storage->bins)[bin];
}

// Long keys fit under the cap on registers only if counts and bins are found twice, not kept.
#ifdef CAPPED_REGISTERS
#define KEEPS_LITTLE (sizeof(Key) > 4)
#else
#define KEEPS_LITTLE false
#endif
#define PACKS_PLACES (KEEPS_LITTLE && !SPREADS)

// Whether a loop over segments leaves too few registers.
#ifdef CLKIT_QUIRK_SPILLS_IN_WIDE_SUB_GROUPS
#define TURNS_ARE_TIGHT DEVICE_LENGTH
#else
#define TURNS_ARE_TIGHT false
#endif

// Turns the counts into starts, and adds up the effort of the large bins.
INLINE void start_bins(Env *env, Group group, local SegmentStorage *storage) {
  local uint *words = storage->bins + group.thread * WORDS_EACH;
  uint counts[WORDS_EACH], total = 0, effort = 0, excess = 0;
  UNROLL for (uint k = 0; k < WORDS_EACH; k++) {
    counts[k] = group.thread < SCANNERS ? words[k] : 0;
    const uint pair = (counts[k] & 0xffff) + (counts[k] >> 16);
    total += pair;
    effort += pair > LARGE_BIN ? pair * pair : 0;
    excess |= counts[k] + (SMALL_BIN - 1) * 0x10001;
  }
  if (excess & ~((2 * SMALL_BIN - 1) * 0x10001))
    atomic_xchg(&storage->crowded, 1);
  if (effort > 0)
    atomic_add(&storage->effort, effort);
  Index before;
  scan_group(env, group, total, GROUP, &before);
  uint start = group.thread > 0 ? before : 0;
  UNROLL for (uint k = 0; k < WORDS_EACH; k++) {
    if (KEEPS_LITTLE)
      counts[k] = group.thread < SCANNERS ? ((volatile local uint *)words)[k] : 0;
    const uint middle = start + (counts[k] & 0xffff);
    if (group.thread < SCANNERS)
      words[k] = start | middle << 16;
    start = middle + (counts[k] >> 16);
  }
}

// How a segment's range of positions is cut into bins.
typedef struct {
  Spread spread;
  Key lowest;
  uint shift;
} Bins;

INLINE uint bin_of(Bins bins, Key code) {
  return (uint)((position_of(bins.spread, code) - bins.lowest) >> bins.shift);
}

INLINE Bins open_bins(Buckets buckets, global const Key *keys, uint len) {
  const Key first = bucket_of(buckets, keys[0]), last = bucket_of(buckets, keys[sub_sat(len, 1u)]);
  const Key span = ((last - first + 1) << buckets.shift) - 1;
  const Bins bins = {buckets.spread, first << buckets.shift,
                     sub_sat(KEY_BITS - (uint)clz(span), (uint)BIN_BITS)};
  return bins;
}

// Stores the key that is staged at `place`, and says where.
INLINE uint settle(local const SegmentStorage *storage, uint place, Bins bins, Order order,
                   global Key *keys) {
  const Key code = storage->codes[place];
  const uint bin = bin_of(bins, code);
  const uint first = bin_start(storage, bin), end = bin_start(storage, bin + 1);
  uint rank = first;
  NO_UNROLL for (uint other = first; other < end; other++) {
    const Key other_code = storage->codes[other];
#if HAS_VALUES
    rank += other_code < code ||
            (other_code == code && storage->origins[other] < storage->origins[place]);
#else
    rank += (other_code < code) | ((other_code == code) & (other < place));
#endif
  }
  keys[rank] = decode(order, code);
  return rank;
}

// Long, or the margins would be most of the work. Odd, so that neighbours read from different
// banks.
#define STRETCH ((SEGMENT_KEYS > 16 ? SEGMENT_KEYS : 16) | 1)
#define MARGIN (SMALL_BIN - 1)

// Sorts `len` staged keys whose bins are all small. A work-item takes a stretch of them with a
// margin on both sides, which holds the whole of their bins, and exchanges neighbours in registers.
INLINE void sort_small_bins(Group group, local Key *staged, uint len) {
  const int first = group.thread * STRETCH - MARGIN;
  const bool has_keys = group.thread * STRETCH < len;
  Key codes[STRETCH + 2 * MARGIN];
  if (has_keys) {
    UNROLL for (int k = 0; k < STRETCH + 2 * MARGIN; k++) {
      codes[k] = k < MARGIN && first + k < 0 ? 0
                 : k < (int)len - first      ? staged[first + k]
                                             : ~(Key)0;
    }
    UNROLL for (int round = 0; round < SMALL_BIN; round++) {
      UNROLL for (int k = round % 2; k + 1 < STRETCH + 2 * MARGIN; k += 2) {
        const Key lesser = min(codes[k], codes[k + 1]);
        codes[k + 1] = max(codes[k], codes[k + 1]);
        codes[k] = lesser;
      }
    }
  }
  SYNC();
  if (has_keys) {
    UNROLL for (int k = MARGIN; k < MARGIN + STRETCH; k++) {
      if (k < (int)len - first)
        staged[first + k] = codes[k];
    }
  }
  SYNC();
}

// Where a segment's range is narrow, a key and its origin share a word, and sort as a bare key
// does.
#define ORIGIN_BITS 13
#define CAN_PACK (PICKS_STAGED_VALUES && KEY_BYTES == 4 && !TURNS_ARE_TIGHT)
INLINE bool is_packed(Bins bins, local const SegmentStorage *storage) {
  return CAN_PACK ? bins.shift + BIN_BITS + ORIGIN_BITS <= 32 && !storage->crowded : false;
}

// Lines the keys up in local memory, bin after bin. A barrier must follow.
INLINE void stage_bins(Env *env, Group group, Order order, Bins bins, Key codes[SEGMENT_KEYS],
                       uint len, local SegmentStorage *storage) {
  uint arrivals[SEGMENT_KEYS] = {0}; // The bin above the place in it, or two places.
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, len)) {
      codes[i] = encode(order, codes[i]);
      const uint bin = bin_of(bins, codes[i]), offset = bin % 2 * 16;
      const ushort place = atomic_add(storage->bins + bin / 2, 1u << offset) >> offset;
      if (PACKS_PLACES)
        arrivals[i / 2] |= (uint)place << i % 2 * 16;
      else
        arrivals[i] = upsample((ushort)bin, place);
    }
  }
  SYNC();
  start_bins(env, group, storage);
  SYNC();
  const bool packs = is_packed(bins, storage);
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, len)) {
      const uint bin = PACKS_PLACES ? bin_of(bins, codes[i]) : arrivals[i] >> 16;
      const ushort place = PACKS_PLACES ? arrivals[i / 2] >> i % 2 * 16 : arrivals[i];
      const uint staged = bin_start(storage, bin) + place;
      const uint origin = i * GROUP + group.thread;
      storage->codes[staged] = packs ? (codes[i] - bins.lowest) << ORIGIN_BITS | origin : codes[i];
#if HAS_VALUES
      if (!packs)
        storage->origins[staged] = origin;
#endif
    }
  }
}

// One work-item calls it. Leaves `effort` above 0 only if the sort's budget is spent.
INLINE void charge_effort(local SegmentStorage *storage, global Schedule *schedule,
                          uint total_len) {
  const uint effort = DIVIDE_UP(storage->effort, EFFORT_UNIT);
  storage->effort = effort > 0 && atomic_add(&schedule->effort, effort) > EFFORT_BUDGET(total_len);
  if (storage->effort)
    atomic_xchg(&schedule->failed, 1);
}

#if HAS_VALUES

INLINE void store_segment(Group group, Order order, Bins bins, Columns data, uint len,
                          local SegmentStorage *storage, global Schedule *schedule,
                          uint total_len) {
  if (group.thread == 0)
    charge_effort(storage, schedule, total_len);
  SYNC();
  const uint ranked = storage->effort ? 0 : len; // Past the budget, the tail does the work.
  Value values[SEGMENT_KEYS] = {};
#if PICKS_STAGED_VALUES
  uint moves[SEGMENT_KEYS] = {0}; // A rank above an origin.
  const uint packed = is_packed(bins, storage) ? ranked : 0;
#if CAN_PACK
  sort_small_bins(group, storage->codes, packed);
#endif
  FOR_SEGMENT(i) {
    const uint place = i * GROUP + group.thread;
    if (IS_BELOW(i, packed)) {
      const uint word = storage->codes[place];
      data.keys[place] = decode(order, bins.lowest + (word >> ORIGIN_BITS));
      moves[i] = place << 16 | word % (1u << ORIGIN_BITS);
    }
  }
  FOR_SEGMENT(i) {
    const uint place = i * GROUP + group.thread;
    if (IS_BELOW(i, ranked - packed))
      moves[i] = settle(storage, place, bins, order, data.keys) << 16 | storage->origins[place];
  }
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      values[i] = data.values[i * GROUP + group.thread];
  }
  SYNC(); // The values take the place of the keys.
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      storage->values[i * GROUP + group.thread] = values[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      data.values[moves[i] >> 16] = storage->values[moves[i] & 0xffff];
  }
#else
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      values[i] = data.values[storage->origins[i * GROUP + group.thread]];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      data.values[settle(storage, i * GROUP + group.thread, bins, order, data.keys)] = values[i];
  }
#endif
}

#else

// Where copies of single keys are all that crowds the bins, the staged keys are in order already.
INLINE void store_segment(Group group, Order order, Bins bins, Columns data, uint len,
                          local SegmentStorage *storage, global Schedule *schedule,
                          uint total_len) {
  SYNC();
  bool mixed = false;
  const uint checked = storage->crowded ? len : 0;
  for (uint place = group.thread + 1; place < checked; place += GROUP)
    mixed |= storage->codes[place - 1] > storage->codes[place];
  if (mixed && atomic_xchg(&storage->mixed, 1) == 0)
    charge_effort(storage, schedule, total_len);
  SYNC();

  // Exchanges cost long keys three times as much as ranking.
  const bool exchanges = TURNS_ARE_TIGHT ? false : sizeof(Key) == 4;
  const bool ranks = storage->crowded ? storage->mixed : !exchanges;
  if (exchanges)
    sort_small_bins(group, storage->codes, storage->crowded ? 0 : len);
  global Key *own_keys = data.keys + group.thread;
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranks ? 0 : len))
      own_keys[i * GROUP] = decode(order, storage->codes[i * GROUP + group.thread]);
  }
  const uint ranked =
      ranks && !storage->effort ? len : 0; // Past the budget, the tail does the work.
  for (uint place = group.thread; place < ranked; place += GROUP)
    settle(storage, place, bins, order, data.keys);
}

#endif

KERNEL sort_segments(all, length, order, schedule, segments) {
  OPEN_GROUP;
  local SegmentStorage storage;
  const uint total_len = length;
  FOR_TURNS(number, 2 * DIVIDE_UP(total_len, WINDOW)) {
    const uint len = segments[number].y;
    if (len == 0)
      END_TURN;
    const Columns data = columns_from(all, segments[number].x);
    // This adds 0, but no address that follows from the sum is kept from one turn to the next.
    if (DEVICE_LENGTH)
      group.thread += len >> 31;

#if PICKS_STAGED_VALUES
    prefetch_bytes(data.values, len * sizeof(Value));
#endif
    Key keys[SEGMENT_KEYS];
    global const Key *own_keys = data.keys + group.thread;
    FOR_SEGMENT(i)
      keys[i] = IS_BELOW(i, len) ? own_keys[i * GROUP] : 0;
    const Buckets buckets = {order, schedule->spread, schedule->head_digit * DIGIT_BITS};
    const Bins bins = open_bins(buckets, data.keys, len);
    UNROLL for (uint k = 0; k < WORDS_EACH; k++) {
      if (k * GROUP + group.thread < BIN_WORDS)
        storage.bins[k * GROUP + group.thread] = 0;
    }
    if (group.thread == 0)
      storage.effort = storage.crowded = storage.mixed = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); // The keys are overwritten below.
    stage_bins(env, group, order, bins, keys, len, &storage);
    store_segment(group, order, bins, data, len, &storage, schedule, total_len);
  }
}
