// Sorts the items that one work-item holds.
//
// Expects: merge_path.cl; SEGMENTED, if most strips have walls.

// Puts every other pair of neighbours in order, from the one that ends at `first`.
INLINE void exchange_pairs(Env *env, Item *items, uint walls, uint first) {
  UNROLL for (uint k = 1; k < ITEMS; k++) {
    if (k % 2 == first % 2) {
      const Item x = items[k - 1], y = items[k];
      const bool swap = !(walls >> k & 1) && precedes(env, y, x);
      items[k - 1] = swap ? y : x;
      items[k] = swap ? x : y;
    }
  }
}

// A loop spares the compiler most copies of the comparator. On a GPU it costs time only where each
// round has to look at the walls again. Inside a loop over tiles it would spill registers.
#if CPU || SEGMENTED || DEVICE_LENGTH
#define OVER_ROUNDS UNROLL
#else
#define OVER_ROUNDS NO_UNROLL
#endif

// Odd-even transposition, which is stable. No item crosses to or from before a set bit of `walls`.
INLINE void sort_strip(Env *env, Item *items, uint walls) {
  OVER_ROUNDS for (uint round = 1; round < ITEMS; round += 2) {
    exchange_pairs(env, items, walls, 1);
    exchange_pairs(env, items, walls, 2);
  }
  if (ITEMS % 2 == 1)
    exchange_pairs(env, items, walls, 1);
}

// The bits from `count` on, if there are any.
INLINE uint bits_from(Index count) { return count < 32 ? ~0u << count : 0; }
