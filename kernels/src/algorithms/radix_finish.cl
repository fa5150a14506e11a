// Finishes a sort whose keys are in order by their high digits, in place and stably.
//
// Expects: radix_plan.cl and group_scan.cl; SEGMENT, the most keys that a group holds; WINDOW,
// which is no larger; BIN_BITS.
//
// A bucket is a run of keys with the same high digits, and a segment is whole buckets. A group
// deals its segment out to bins by the keys' leading bits, about one key to a bin, and ranks each
// key by comparing it with the others of its bin. Short bare keys in small bins take a quicker way.

#if ADAPTIVE

#define BINS (1u << BIN_BITS)
#define SEGMENT_KEYS DIVIDE_UP(SEGMENT, GROUP)
#define FOR_SEGMENT(i) UNROLL for (int i = 0; i < SEGMENT_KEYS; i++)
// Whether this work-item's key `i` is among the segment's first `len`.
#define IS_BELOW(i, len) ((i)*GROUP < (int)((len)-group.thread))

// Two bins share a word. A work-item scans an odd number of words, so that all are in different
// banks.
#define WORDS_EACH (DIVIDE_UP(BINS / 2 + 1, GROUP) | 1)

// A power of two. Even keys put more in some bin of about one segment in 200.
#define SMALL_BIN 8

// Ranking takes the square of a bin's size. Bins above this size draw on a budget for the whole
// sort.
#define LARGE_BIN 16
#define EFFORT_UNIT 1024
#define EFFORT_BUDGET(len) (8 * ((len) / EFFORT_UNIT) + 4 * (SEGMENT * SEGMENT / EFFORT_UNIT))

// The first place from `low` on whose bucket is not below `bucket`, or `high`.
INLINE uint first_of_bucket(global const Key *keys, Order order, uint shift, Key bucket, uint low,
                            uint high) {
  while (low < high) {
    const uint middle = low + (high - low) / 2;
    if (encode(order, keys[middle]) >> shift < bucket)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The ends of the bucket at `place`. They are more than SEGMENT apart if the true ones are.
INLINE uint2 bucket_at(global const Key *keys, uint len, Order order, uint shift, uint place) {
  if (place >= len)
    return len;
  const Key bucket = encode(order, keys[place]) >> shift;
  const uint low = sub_sat(place, (uint)SEGMENT), high = min(place + SEGMENT + 1, len);
  return (uint2)(first_of_bucket(keys, order, shift, bucket, low, place),
                 first_of_bucket(keys, order, shift, bucket + 1, place, high));
}

// One work-item for each window of keys. It takes the buckets from the one at the window's start up
// to the one at the next window's, as one segment, or as two if they are too many.
KERNEL cut_segments(ENV_PARAMETERS, COLUMN_PARAMETERS(data), uint len, ORDER_PARAMETERS,
                    global Plan *plan, global uint2 *segments) {
  OPEN_COLUMNS(data);
  OPEN_ORDER;
  const uint window = get_global_id(0), shift = plan->head_digit * DIGIT_BITS;
  if (window >= DIVIDE_UP(len, WINDOW))
    return;
  uint start = 0, middle = 0, end = 0;
  if (plan->head_len > 0) {
    const uint2 first = bucket_at(data.keys, len, order, shift, window * WINDOW);
    if (first.y - first.x > SEGMENT) {
      atomic_xchg(&plan->failed, 1);
    } else {
      start = first.x;
      end = bucket_at(data.keys, len, order, shift, (window + 1) * WINDOW).x;
      middle = end - start > SEGMENT ? first.y : end;
    }
  }
  // An empty segment starts inside the data: Intel's CPU runtime may load its first key regardless.
  segments[2 * window] = (uint2)(start, middle - start);
  segments[2 * window + 1] = (uint2)(end > middle ? middle : 0, end - middle);
}

typedef struct {
  Key codes[SEGMENT];
#ifdef Value
  ushort origins[SEGMENT];
#endif
  uint bins[GROUP * WORDS_EACH]; // Counts at first, then starts.
  uint effort;
  uint crowded; // Some bin holds more than SMALL_BIN keys.
} SegmentStorage;

INLINE uint bin_start(local const SegmentStorage *storage, uint bin) {
  return ((local const ushort *)storage->bins)[bin];
}

// Turns the counts into starts, and adds up the effort of the large bins.
INLINE void start_bins(Env *env, Group group, local SegmentStorage *storage) {
  local uint *words = storage->bins + group.thread * WORDS_EACH;
  uint counts[WORDS_EACH], total = 0, effort = 0, excess = 0;
  UNROLL for (uint k = 0; k < WORDS_EACH; k++) {
    counts[k] = words[k];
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
    const uint middle = start + (counts[k] & 0xffff);
    words[k] = start | middle << 16;
    start = middle + (counts[k] >> 16);
  }
}

// How a segment's range of codes is cut into bins.
typedef struct {
  Key lowest;
  uint shift;
} Bins;

INLINE uint bin_of(Bins bins, Key code) { return (uint)((code - bins.lowest) >> bins.shift); }

// Stores the key that is staged at `place`, and says where.
INLINE uint settle(local const SegmentStorage *storage, uint place, Bins bins, Order order,
                   global Key *keys) {
  const Key code = storage->codes[place];
  const uint bin = bin_of(bins, code);
  const uint first = bin_start(storage, bin), end = bin_start(storage, bin + 1);
  uint rank = first;
  NO_UNROLL for (uint other = first; other < end; other++) {
    const Key other_code = storage->codes[other];
#ifdef Value
    rank += other_code < code ||
            (other_code == code && storage->origins[other] < storage->origins[place]);
#else
    rank += (other_code < code) | ((other_code == code) & (other < place));
#endif
  }
  keys[rank] = decode(order, code);
  return rank;
}

#define STRETCH (SEGMENT_KEYS | 1) // Odd, so that neighbours read from different banks.
#define MARGIN (SMALL_BIN - 1)

// Sorts `len` staged keys whose bins are all small. A work-item takes a stretch of them with a
// margin on both sides, which holds the whole of their bins, and exchanges neighbours in registers.
INLINE void sort_small_bins(Group group, local Key *staged, uint len) {
  const int first = group.thread * STRETCH - MARGIN;
  Key codes[STRETCH + 2 * MARGIN];
  UNROLL for (int k = 0; k < STRETCH + 2 * MARGIN; k++) {
    codes[k] = k < MARGIN && first + k < 0 ? 0 : k < (int)len - first ? staged[first + k] : ~(Key)0;
  }
  UNROLL for (int round = 0; round < SMALL_BIN; round++) {
    UNROLL for (int k = round % 2; k + 1 < STRETCH + 2 * MARGIN; k += 2) {
      const Key lesser = min(codes[k], codes[k + 1]);
      codes[k + 1] = max(codes[k], codes[k + 1]);
      codes[k] = lesser;
    }
  }
  SYNC();
  UNROLL for (int k = MARGIN; k < MARGIN + STRETCH; k++) {
    if (k < (int)len - first)
      staged[first + k] = codes[k];
  }
  SYNC();
}

KERNEL sort_segments(ENV_PARAMETERS, COLUMN_PARAMETERS(all), uint total_len, ORDER_PARAMETERS,
                     global Plan *plan, global const uint2 *segments) {
  OPEN_ENV;
  OPEN_GROUP;
  OPEN_COLUMNS(all);
  OPEN_ORDER;
  local SegmentStorage storage;
  const uint len = segments[get_group_id(0)].y;
  if (len == 0)
    return;
  const Columns data = columns_from(all, segments[get_group_id(0)].x);

  Key codes[SEGMENT_KEYS];
  global Key *own_keys = data.keys + group.thread;
  FOR_SEGMENT(i)
    codes[i] = IS_BELOW(i, len) ? own_keys[i * GROUP] : 0;
  const Key low_bits = ((Key)1 << plan->head_digit * DIGIT_BITS) - 1;
  const Key lowest = encode(order, data.keys[0]) & ~low_bits;
  const Key span = (encode(order, data.keys[sub_sat(len, 1u)]) | low_bits) - lowest;
  const Bins bins = {lowest, sub_sat(KEY_BITS - (uint)clz(span), (uint)BIN_BITS)};
  UNROLL for (uint k = 0; k < WORDS_EACH; k++) storage.bins[k * GROUP + group.thread] = 0;
  if (group.thread == 0)
    storage.effort = storage.crowded = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); // The keys are overwritten below.

  uint arrivals[SEGMENT_KEYS] = {0};
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, len)) {
      codes[i] = encode(order, codes[i]);
      const uint bin = bin_of(bins, codes[i]), offset = bin % 2 * 16;
      arrivals[i] = atomic_add(storage.bins + bin / 2, 1u << offset) >> offset & 0xffff;
    }
  }
  SYNC();
  start_bins(env, group, &storage);
  SYNC();

  FOR_SEGMENT(i) {
    if (IS_BELOW(i, len)) {
      const uint staged = bin_start(&storage, bin_of(bins, codes[i])) + arrivals[i];
      storage.codes[staged] = codes[i];
#ifdef Value
      storage.origins[staged] = i * GROUP + group.thread;
#endif
    }
  }
  if (group.thread == 0 && storage.effort > 0) {
    const uint effort = DIVIDE_UP(storage.effort, EFFORT_UNIT);
    storage.effort = atomic_add(&plan->effort, effort) > EFFORT_BUDGET(total_len);
    if (storage.effort)
      atomic_xchg(&plan->failed, 1);
  }
  SYNC();
  const uint ranked = storage.effort ? 0 : len; // Past the budget, the tail does the work.

#ifdef Value
  Value values[SEGMENT_KEYS] = {};
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      values[i] = data.values[storage.origins[i * GROUP + group.thread]];
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, ranked))
      data.values[settle(&storage, i * GROUP + group.thread, bins, order, data.keys)] = values[i];
  }
#else
  if (sizeof(Key) > 4) { // Exchanges cost them three times as much.
    FOR_SEGMENT(i) {
      if (IS_BELOW(i, ranked))
        settle(&storage, i * GROUP + group.thread, bins, order, data.keys);
    }
    return;
  }
  const uint exchanged = storage.crowded ? 0 : ranked;
  sort_small_bins(group, storage.codes, exchanged);
  FOR_SEGMENT(i) {
    if (IS_BELOW(i, exchanged))
      own_keys[i * GROUP] = decode(order, storage.codes[i * GROUP + group.thread]);
  }
  NO_UNROLL for (uint place = exchanged + group.thread; place < ranked; place += GROUP) {
    settle(&storage, place, bins, order, data.keys);
  }
#endif
}

#endif
