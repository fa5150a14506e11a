// Sorts at most FEW keys in one launch of one group, by merging in local memory. For so few, that
// is quicker than passes over digits.
//
// Expects: radix_keys.cl; FEW, a power of two from 4 up.

// Searches that a work-item makes in lock step, to hide the wait for local memory.
#define SEARCHES 4
#define FOR_SEARCHES(k) UNROLL for (uint k = 0; k < SEARCHES; k++)

typedef struct {
  Key codes[FEW];
#if HAS_VALUES
  ushort origins[FEW];
#endif
} Runs;

// Merges neighbouring runs of `width`, among `len` keys. A key's new place is its place in its own
// run, plus the number of keys of the other run that go before it.
INLINE void merge_runs(local const Runs *from, local Runs *to, uint len, uint width) {
  const uint stride = len / SEARCHES;
  for (uint first = get_local_id(0); first < stride; first += GROUP) {
    Key bounds[SEARCHES];              // The greatest code that goes before.
    local const Key *passed[SEARCHES]; // The end of those that are known to.
    FOR_SEARCHES(k) {
      const uint place = first + k * stride;
      bounds[k] = from->codes[place] - !(place & width);
      passed[k] = from->codes + ((place ^ width) & ~(width - 1));
    }
    for (uint step = width / 2; step > 0; step /= 2) {
      FOR_SEARCHES(k) {
        local const Key *probe = passed[k] + step;
        passed[k] = probe[-1] <= bounds[k] ? probe : passed[k];
      }
    }
    FOR_SEARCHES(k) {
      const uint place = first + k * stride;
      const Key code = from->codes[place];
      const uint before =
          ((uint)(passed[k] - from->codes) & (width - 1)) + (*passed[k] <= bounds[k]);
      // Nothing goes before a 0 on the left, whose bound has wrapped.
      const uint target = (place & ~width) + (bounds[k] > code ? 0 : before);
      to->codes[target] = code;
#if HAS_VALUES
      to->origins[target] = from->origins[place];
#endif
    }
  }
}

// Sorts the codes of `len` keys, and gives the side that they end on. The whole group calls it.
INLINE local const Runs *merge_codes(global const Key *keys, uint len, Order order,
                                     local Runs *sides) {
  const uint padded = max(1u << (32 - clz(len - 1)), (uint)SEARCHES);
  UNROLL_PARTLY for (uint place = get_local_id(0); place < padded; place += GROUP) {
    const Key code = encode(order, keys[min(place, len - 1)]);
    sides[0].codes[place] = place < len ? code : ~(Key)0;
#if HAS_VALUES
    sides[0].origins[place] = place;
#endif
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  uint side = 0;
  for (uint width = 1; width < len; width *= 2, side ^= 1) {
    merge_runs(sides + side, sides + (side ^ 1), padded, width);
    SYNC();
  }
  return sides + side;
}

// Only values use `spare`.
INLINE void merge_few(Columns data, Columns spare, uint len, Order order, local Runs *sides) {
#if HAS_VALUES && !NUMBERED
  UNROLL_PARTLY for (uint place = get_local_id(0); place < len; place += GROUP) {
    spare.values[place] = data.values[place];
  }
#endif
  local const Runs *sorted = merge_codes(data.keys, len, order, sides);
  for (uint place = get_local_id(0); place < len; place += GROUP) {
    data.keys[place] = decode(order, sorted->codes[place]);
#if HAS_VALUES
    data.values[place] = FIRST_VALUE(spare, sorted->origins[place]);
#endif
  }
}

KERNEL sort_few(data, spare, len, order) {
  local Runs sides[2];
  merge_few(data, spare, len, order, sides);
}
