// Jobs, each of which merges at most SPAN items: how they are planned, and the kernel that runs
// them.
//
// Expects: merge_path.cl; Job; SORTING, if jobs go to and fro between the sequence and a spare
// array.

// Plans `job` to make `count` items of the merge of `pair`, from `diagonal` on, at `out`. Its cut
// also ends the job before it, so each cut is searched once.
INLINE void plan_job(Env *env, View view, Ranges pair, Index diagonal, uint count, Index out,
                     global Job *job, global Job *previous) {
  const Ranges rest = skip_merged(env, view, pair, diagonal);
  job->left = rest.left;
  job->right = rest.right;
  job->out = out;
  job->count = count;
  job->from_spare = view.kind == IN_SPARE;
  if (diagonal > 0)
    previous->left_end = rest.left;
  if (count == count_of(rest))
    job->left_end = pair.left_end;
}

// Cuts that are out of order still give `count` items from inside the pair.
INLINE Ranges ranges_of(Job job) {
  const Index left_end = clamp(job.left_end, job.left, job.left + job.count);
  const Ranges ranges = {job.left, left_end, job.right,
                         job.right + job.count - (left_end - job.left)};
  return ranges;
}

#if CPU

// Each step waits for the one before, so the merge runs from both ends at once for as long as
// neither range can run out.
INLINE void merge_serially(Env *env, View from, View to, Ranges ranges, Index out) {
  ulong left = ranges.left, right = ranges.right, front = out, back = front + count_of(ranges);
  ulong left_back = ranges.left_end, right_back = ranges.right_end;
  for (ulong steps = min(left_back - left, right_back - right); steps > 0; steps--) {
    const Item x = read_left(env, from, left), y = read_right(env, from, right);
    const bool right_first = precedes(env, y, x);
    write_item(env, to, front++, right_first ? y : x);
    left += !right_first;
    right += right_first;

    const Item u = read_left(env, from, left_back - 1), v = read_right(env, from, right_back - 1);
    const bool left_last = precedes(env, v, u);
    write_item(env, to, --back, left_last ? u : v);
    left_back -= left_last;
    right_back -= !left_last;
  }
  while (front < back && left < ranges.left_end && right < ranges.right_end) {
    const Item x = read_left(env, from, left), y = read_right(env, from, right);
    const bool right_first = precedes(env, y, x);
    write_item(env, to, front++, right_first ? y : x);
    left += !right_first;
    right += right_first;
  }
  while (front < back && left < ranges.left_end)
    write_item(env, to, front++, read_left(env, from, left++));
  while (front < back)
    write_item(env, to, front++, read_right(env, from, right++));
}

BULKY void merge_across(Env *env, global Item *spare, bool from_spare, Ranges ranges, Index out) {
  if (SORTING && from_spare)
    merge_serially(env, SPARE(spare), SEQUENCES, ranges, out);
  else
    merge_serially(env, SEQUENCES, SORTING ? SPARE(spare) : SEQUENCES, ranges, out);
}

KERNEL merge_tiles(len, jobs, spare) {
  FOR_TURNS(number, DIVIDE_UP(len, SPAN)) {
    const Job job = jobs[number];
    if (job.count > 0)
      merge_across(env, spare, job.from_spare, ranges_of(job), job.out);
  }
}

#else

// Merges the neighbouring ranges `staged[start..middle]` and `staged[middle..end]` in place. Each
// work-item makes what falls in its strip. The whole group calls it.
INLINE void merge_staged(Env *env, local Item *staged, uint start, uint middle, uint end) {
  const uint strip = get_local_id(0) * ITEMS;
  const uint first = max(strip, start), last = min(strip + ITEMS, end);
  Item items[ITEMS];
  if (first < last) {
    const Ranges whole = {start, middle, middle, end};
    const Ranges rest = skip_merged(env, STAGED(staged), whole, first - start);
    uint left = rest.left, right = rest.right;
    Item x = staged[left], y = staged[right];
    FOR_ITEMS(k) {
      const bool right_first = right < end && (left >= middle || precedes(env, y, x));
      items[k] = right_first ? y : x;
      left += !right_first;
      right += right_first;
      const Item next = staged[right_first ? right : left];
      x = right_first ? x : next;
      y = right_first ? next : y;
    }
  }
  SYNC(); // All have read what is now overwritten.
  if (first < last) {
    local Item *merged = staged + first;
    FOR_ITEMS(k) {
      if (k < last - first)
        merged[k] = items[k];
    }
  }
}

INLINE void write_staged(Env *env, View view, Index out, uint count, local const Item *staged) {
  FOR_ITEMS(k) {
    const Item item = STRIPED(staged, k);
    if (STRIPE(k) < count)
      write_item(env, view, out + STRIPE(k), item);
  }
}

KERNEL merge_tiles(len, jobs, spare) {
  local Item staged[STAGED_ITEMS];
  FOR_TURNS(number, DIVIDE_UP(len, SPAN)) {
    const Job job = jobs[number];
    const Ranges ranges = ranges_of(job);
    // An idle job does not return: PoCL 7.1 would then take the last branch alike for all
    // work-items.
    if (SORTING && job.from_spare)
      stage_ranges(env, SPARE(spare), ranges, staged);
    else if (job.count > 0)
      stage_ranges(env, SEQUENCES, ranges, staged);
    SYNC();
    merge_staged(env, staged, 0, ranges.left_end - ranges.left, job.count);
    SYNC();
    if (!SORTING || job.from_spare)
      write_staged(env, SEQUENCES, job.out, job.count, staged);
    else if (job.count > 0)
      write_staged(env, SPARE(spare), job.out, job.count, staged);
  }
}

#endif

// One job for each tile of the merge of two whole sequences.
KERNEL plan_merge(left_len, right_len, jobs) {
  const Ranges whole = {0, left_len, 0, right_len};
  const ulong tile = get_global_id(0), start = tile * SPAN, len = left_len + right_len;
  if (start < len)
    plan_job(env, SEQUENCES, whole, start, min(len - start, (ulong)SPAN), start, jobs + tile,
             jobs + max(tile, 1ul) - 1);
}
