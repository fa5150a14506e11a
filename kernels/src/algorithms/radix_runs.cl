// Sorts a short input in two launches, whatever the size of its keys. Groups sort runs of up to FEW
// keys into `spare`, and then each key counts those of all runs that go before it.
//
// Expects: radix_few.cl. `run` is a power of two, and `spare` has room for whole runs of keys.

// Runs that a work-item searches in lock step, since each load waits for memory.
#define RUNS_AT_ONCE 8
#define FOR_OTHERS(k) UNROLL for (uint k = 0; k < RUNS_AT_ONCE; k++)

// Leaves codes in `spare`, and pads the last run with the greatest.
KERNEL sort_runs(data, spare, len, order, run) {
  local Runs sides[2];
  const uint start = get_group_id(0) * run;
  if (DEVICE_LENGTH && start >= len)
    return;
  const uint count = min((uint)len - start, run);
  local const Runs *sorted = merge_codes(data.keys + start, count, order, sides);
  for (uint place = get_local_id(0); place < run; place += GROUP) {
    spare.keys[start + place] = place < count ? sorted->codes[place] : ~(Key)0;
#if HAS_VALUES
    if (place < count)
      spare.values[start + place] = FIRST_VALUE(data, start + sorted->origins[place]);
#endif
  }
}

// One work-item for each key. Its equals in earlier runs go before it, and those in later ones and
// the padding do not.
KERNEL place_among_runs(data, spare, len, order, run) {
  const uint index = get_global_id(0), own = index & ~(run - 1), last = (len - 1) & ~(run - 1);
  if (index >= len)
    return;
  const Key code = spare.keys[index];
  // Nothing of a later run goes before a 0.
  const uint end = code > 0 ? last + run : own;
  uint place = index - own;
  NO_UNROLL for (uint first = 0; first < end; first += RUNS_AT_ONCE * run) {
    Key bounds[RUNS_AT_ONCE];  // The greatest code that goes before.
    uint passed[RUNS_AT_ONCE]; // The end of those that are known to.
    FOR_OTHERS(k) {
      passed[k] = min(first + k * run, last);
      bounds[k] = code - (passed[k] > own);
    }
    NO_UNROLL for (uint step = run / 2; step > 0; step /= 2) {
      global const Key *probes = spare.keys + (step - 1);
      FOR_OTHERS(k)
        passed[k] += probes[passed[k]] <= bounds[k] ? step : 0;
    }
    FOR_OTHERS(k) {
      const uint start = first + k * run;
      const uint before = passed[k] - start + (spare.keys[passed[k]] <= bounds[k]);
      place += start < end && start != own ? before : 0;
    }
  }
  data.keys[place] = decode(order, code);
#if HAS_VALUES
  data.values[place] = spare.values[index];
#endif
}
