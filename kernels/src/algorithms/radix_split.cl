// The head's first pass over bare keys.
//
// Expects: radix_tile.cl; SPLIT_ROW.
//
// Equal bare keys cannot be told apart, so this pass need not be stable. It ranks and places them
// with atomics, and no group waits for another.
//
// A store that covers part of a 32-byte sector of memory can cost a read as well. So a group stores
// only whole aligned blocks of each digit, and takes the keys that are left into its next tile. A
// digit's blocks fill its range from the first aligned place up. What groups have left at their end
// fills it from the top down, and wraps round to the places below the first block.

// Each key needs a register for its rank too, and more than these would spill.
#define MOST_KEYS (80 / (KEY_BITS / 16 + 2))
#define SPLIT_KEYS (KEYS < MOST_KEYS ? KEYS : MOST_KEYS)
#define SPLIT_TILE (GROUP * SPLIT_KEYS)
#define FOR_SPLIT(i) UNROLL for (uint i = 0; i < SPLIT_KEYS; i++)

// A sector, unless what is left could then be more than half of a tile.
#define BLOCK_FITS(keys) ((keys)*KEY_BITS <= 256 && (keys)*DIGITS <= SPLIT_TILE / 2)
#define BLOCK (BLOCK_FITS(8) ? 8 : BLOCK_FITS(4) ? 4 : BLOCK_FITS(2) ? 2 : 1)
#define MOST_LEFT (DIGITS * (BLOCK - 1))

typedef struct {
  Key keys[SPLIT_TILE];    // Those that are left, and then those to be stored.
  uint counters[DIGITS];   // Later the digit's `Shelf`.
  uint offsets[DIGITS];    // From a key's rank in the tile to its place in the output.
  uint bounds[DIGITS + 1]; // Of the digits' ranges in the output.
} SplitStorage;

// Where a digit's keys are staged: the first `left` to arrive from `left_start`, and the others
// from `start`.
INLINE uint shelf_of(uint left, uint left_start, uint start) {
  return (start - left) << 16 | left_start << 3 | left;
}

INLINE uint rank_on(uint shelf, uint arrival) {
  return arrival + (arrival < shelf % 8 ? (shelf & 0xffff) >> 3 : shelf >> 16);
}

// The place of the first of `count` keys with this digit. `taken` has two rows, for the two ends.
INLINE uint claim(global uint *taken, local const uint *bounds, uint digit, uint count,
                  bool is_last) {
  const uint before = atomic_add(taken + is_last * DIGITS + digit, count);
  const uint gap = min(-bounds[digit] % BLOCK, bounds[digit + 1] - bounds[digit]);
  return gap + (is_last ? bounds[digit + 1] - before - count : bounds[digit] + before);
}

// Takes `count` keys: the `left` that are staged, and then the rest from `from`. Gives the number
// that it leaves staged in turn.
INLINE uint split_tile(Env *env, Group group, Pass pass, global const Key *from, global Key *to,
                       uint left, uint count, bool is_last, global uint *taken,
                       local SplitStorage *storage) {
  const int own = (int)count - (int)group.thread; // Key `i` is there if `i * GROUP` is less.
  Key keys[SPLIT_KEYS];
  from += (int)group.thread - (int)left;
  FOR_SPLIT(i) {
    if (i * GROUP < MOST_LEFT && i * GROUP + group.thread < left)
      keys[i] = storage->keys[i * GROUP + group.thread];
    else
      keys[i] = (int)i * GROUP < own ? from[i * GROUP] : 0;
  }
  FOR_OWNED(k, digit, group.thread)
    storage->counters[digit] = 0;
  SYNC();
  uint ranks[SPLIT_KEYS] = {0};
  FOR_SPLIT(i) {
    const uint digit = digit_of(pass, encode(pass.order, keys[i]));
    if ((int)i * GROUP < own)
      ranks[i] = atomic_inc(storage->counters + digit) * DIGITS + digit;
  }
  SYNC();

  // One scan serves both: the keys to store are counted above those that are left.
  uint starts[OWNED] = {0}, places[OWNED] = {0};
  FOR_OWNED(k, digit, group.thread) {
    const uint counted = storage->counters[digit], rest = is_last ? 0 : counted % BLOCK;
    places[k] = claim(taken, storage->bounds, digit, counted - rest, is_last);
    starts[k] = (counted - rest) << 16 | rest;
  }
  left = scan_digits(env, group, starts) & 0xffff;
  FOR_OWNED(k, digit, group.thread) {
    const uint rest = is_last ? 0 : storage->counters[digit] % BLOCK;
    storage->counters[digit] = shelf_of(rest, starts[k] & 0xffff, left + (starts[k] >> 16));
  }
  SYNC();
  FOR_SPLIT(i) {
    if ((int)i * GROUP < own)
      storage->keys[rank_on(storage->counters[ranks[i] % DIGITS], ranks[i] / DIGITS)] = keys[i];
  }
  FOR_OWNED(k, digit, group.thread)
    storage->offsets[digit] = places[k] - left - (starts[k] >> 16);
  SYNC();

  UNROLL_PARTLY for (uint rank = left + group.thread; rank < count; rank += GROUP) {
    const Key key = storage->keys[rank];
    const uint digit = digit_of(pass, encode(pass.order, key)), end = storage->bounds[digit + 1];
    uint place = storage->offsets[digit] + rank;
    if (place >= end)
      place -= end - storage->bounds[digit];
    to[place] = key;
  }
  return left;
}

KERNEL split(from, to, chunks, slot, totals) {
  OPEN_GROUP;
  const uint len = chunks.len;
  OPEN_PASS_AND_CHUNK;
  local SplitStorage storage;
  global uint *rows = totals + SPLIT_ROW * DIGITS;
  for (uint digit = group.thread; digit <= DIGITS; digit += GROUP)
    storage.bounds[digit] = digit < DIGITS ? rows[digit] : len;

  for (uint next = chunk_start, left = 0; next < chunk_end;) {
    const uint fresh = min((uint)chunk_end - next, SPLIT_TILE - left);
    left = split_tile(env, group, pass, from.keys + next, to.keys, left, left + fresh,
                      next + fresh == chunk_end, rows + DIGITS, &storage);
    next += fresh;
  }
}
