// Adds the number of samples in each bin to `counts`, channel after channel.
//
// Expects: tile.cl; CHANNELS, the samples of type Sample in an Item; `bin_of(env, Sample)`, where
// `bins` or more means that the sample is not counted; Count, the type of a count; SLOTS, the words
// of local memory, a power of two.
//
// A work-group counts its chunk, of fewer than 2^32 items, in local memory.
// - `count_few` has a slot for each bin. Spare room holds copies of it, so that neighbours touch
//   different banks whatever the samples are.
// - `count_many` gives each slot to the first bin that asks. Frequent bins tend to get one, and
//   only the others are counted in global memory.
// - `count_values` has a slot for each value of a sample of one byte, and finds the bins last.

#define CACHED_BINS (SLOTS / 2)

// What the slots stand for.
enum { BY_BIN, CACHED, BY_VALUE };

typedef struct {
  local uint *slots;
  global Count *counts;
  ulong bins;
  uint copies;
  uint can_carry; // Whether a count can reach 2^32.
} Tally;

#define OPEN_TALLY                                                                                 \
  local uint slots[SLOTS + CPU];                                                                   \
  const Tally tally = {slots, counts, bins, copies, chunks.len > UINT_MAX}

#if GROUP == 1
INLINE void increment(local uint *slot) { ++*slot; }
INLINE uint claim(local uint *slot, uint tag) { return *slot != 0 ? *slot : (*slot = tag, 0); }
#else
INLINE void increment(local uint *slot) { atomic_inc(slot); }
INLINE uint claim(local uint *slot, uint tag) { return atomic_cmpxchg(slot, 0, tag); }
#endif

// Not every device has atomics of 64 bits, so whoever makes the low word wrap carries the one.
INLINE void add_to_count(const Tally *tally, ulong bin, uint amount) {
#ifdef __ENDIAN_LITTLE__
  const uint low = 0;
#else
  const uint low = sizeof(Count) / 4 - 1;
#endif
  global uint *words = (global uint *)(tally->counts + bin);
  if (!tally->can_carry)
    atomic_add(words + low, amount);
  else if (atomic_add(words + low, amount) > UINT_MAX - amount)
    atomic_inc(words + (1 - low));
}

// Keeps bins that are a multiple of CACHED_BINS apart from wanting the same slot.
INLINE uint displacement(uint tag) { return (tag * 0x9E3779B1u >> 16) % CACHED_BINS; }

INLINE void count_cached(const Tally *tally, ulong bin) {
  const uint tag = bin / CACHED_BINS + 1, slot = bin % CACHED_BINS ^ displacement(tag);
  const uint owner = claim(tally->slots + CACHED_BINS + slot, tag);
  if (owner == 0 || owner == tag)
    increment(tally->slots + slot);
  else
    add_to_count(tally, bin, 1);
}

INLINE void count_item(Env *env, const Tally *tally, uint method, uint copy, Item item) {
  UNROLL for (uint channel = 0; channel < CHANNELS; channel++) {
    const ulong bin = method == BY_VALUE ? ((const uchar *)&item)[channel]
                                         : bin_of(env, ((const Sample *)&item)[channel]);
    if (bin >= tally->bins)
      continue;
    if (method == CACHED)
      count_cached(tally, channel * tally->bins + bin);
    else
      increment(tally->slots + (channel * (uint)tally->bins + (uint)bin) * tally->copies + copy);
  }
}

#define BLOCK 64

// A CPU finds the slots of a whole block first, in a loop that its compiler turns into vectors.
// What is not counted goes to the `spare` slot.
INLINE void find_places(Env *env, const Tally *tally, ulong start, uint count, uint spare,
                        uint places[CHANNELS][BLOCK]) {
  const uint bins = tally->bins, copies = tally->copies;
  IN_VECTORS(Item) NO_UNROLL for (uint k = 0; k < count; k++) {
    Item item;
    const bool kept = load(env, start + k, &item);
    UNROLL for (uint channel = 0; channel < CHANNELS; channel++) {
      const ulong bin = kept ? bin_of(env, ((const Sample *)&item)[channel]) : bins;
      const uint place = (channel * bins + (uint)bin) * copies + (k & (copies - 1));
      places[channel][k] = bin < bins ? place : spare;
    }
  }
}

INLINE void count_block(Env *env, const Tally *tally, ulong start) {
  uint places[CHANNELS][BLOCK];
  find_places(env, tally, start, BLOCK, SLOTS, places);
  UNROLL_PARTLY for (uint k = 0; k < BLOCK; k++) {
    UNROLL for (uint channel = 0; channel < CHANNELS; channel++) {
      increment(tally->slots + places[channel][k]);
    }
  }
}

INLINE void count_chunk(Env *env, const Tally *tally, uint method, ulong start, ulong end) {
  const uint thread = get_local_id(0), last_copy = tally->copies - 1;
  const uint used = method == CACHED ? SLOTS : CHANNELS * tally->bins * tally->copies;
  for (uint slot = thread; slot < used; slot += GROUP)
    tally->slots[slot] = 0;
  SYNC();
#if CPU
  tally->slots[SLOTS] = 0;
  for (; method == BY_BIN && start + BLOCK <= end; start += BLOCK)
    count_block(env, tally, start);
#else
  for (; env->aligned && start + TILE <= end; start += TILE) {
    HeldItems held;
    load_whole_tile(env, start, thread, &held);
    FOR_RUNS(r)
      FOR_RUN(j)
        if (HAS_BIT(held.kept[r], j))
          count_item(env, tally, method, thread & last_copy, held.items[r][j]);
  }
#endif
  for (ulong index = start + thread; index < end; index += GROUP) {
    Item item;
    if (load(env, index, &item))
      count_item(env, tally, method, index & last_copy, item);
  }
  SYNC();
}

INLINE uint total_of_copies(const Tally *tally, uint bin) {
  uint total = 0;
  for (uint copy = 0; copy < tally->copies; copy++)
    total += tally->slots[bin * tally->copies + ((bin + copy) & (tally->copies - 1))];
  return total;
}

// `copies` is a power of two, and SLOTS is at least `CHANNELS * bins * copies`.
KERNEL count_few(chunks, bins, copies, counts) {
  OPEN_CHUNK(chunks);
  OPEN_TALLY;
  count_chunk(env, &tally, BY_BIN, chunk_start, chunk_end);
  for (uint bin = get_local_id(0); bin < CHANNELS * bins; bin += GROUP) {
    const uint total = total_of_copies(&tally, bin);
    if (total > 0)
      add_to_count(&tally, bin, total);
  }
}

// As many as there are banks, if they fit.
#define VALUE_COPIES (SLOTS / 256 >= 32 * CHANNELS ? 32 : SLOTS / 256 >= 8 * CHANNELS ? 8 : 1)

// SLOTS is at least `256 * CHANNELS`.
KERNEL count_values(chunks, bins, counts) {
  OPEN_CHUNK(chunks);
  const uint copies = VALUE_COPIES;
  OPEN_TALLY;
  const Tally values = {slots, counts, 256, copies, false};
  count_chunk(env, &values, BY_VALUE, chunk_start, chunk_end);
  for (uint slot = get_local_id(0); slot < CHANNELS * 256; slot += GROUP) {
    const uint total = total_of_copies(&values, slot);
    const ulong bin = total > 0 ? bin_of(env, (Sample)slot) : bins;
    if (bin < bins)
      add_to_count(&tally, slot / 256 * bins + bin, total);
  }
}

KERNEL count_many(chunks, bins, copies, counts) {
  OPEN_CHUNK(chunks);
  OPEN_TALLY;
  count_chunk(env, &tally, CACHED, chunk_start, chunk_end);
  for (uint slot = get_local_id(0); slot < CACHED_BINS; slot += GROUP) {
    const uint tag = slots[CACHED_BINS + slot];
    if (tag != 0)
      add_to_count(&tally, (tag - 1ul) * CACHED_BINS + (slot ^ displacement(tag)), slots[slot]);
  }
}
