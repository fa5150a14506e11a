// The first position at which a partitioned sequence of booleans is false, found by one work-group.
//
// Expects: group.cl; load; Output, and `finish(env, ulong position)`.
//
// Each round probes GROUP evenly spaced places, and goes on between the last true one and the first
// false one. Only the number of true probes is used, so any input leaves the range in bounds.

KERNEL partition_point(len, rounds, outcome) {
  local uint true_probes;
  const uint thread = get_local_id(0);
  if (thread == 0)
    true_probes = 0;
  SYNC();

  ulong low = 0, high = len;
  uint counted = 0;
  for (uint round = 0; round < rounds; round++) {
    const ulong step = (high - low) / (GROUP + 1) + 1, ahead = (thread + 1) * step - 1;
    uchar verdict = false;
    if (ahead < high - low)
      load(env, low + ahead, &verdict);
    if (verdict)
      atomic_inc(&true_probes);
    SYNC();
    const uint passed = true_probes - counted;
    SYNC(); // The next round counts on.
    counted += passed;
    low += passed * step;
    high = low + min(high - low, step - 1);
  }
  if (thread == 0) {
    RESULT(Output) = finish(env, low);
    report_result(env, outcome, true);
  }
}
