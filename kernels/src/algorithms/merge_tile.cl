// Jobs, each of which merges at most SPAN items: how they are planned, and the kernel that runs
// them.
//
// Expects: merge_path.cl; Job; SORTING, if jobs go to and fro between the sequence and a spare
// array.

// `count` items of the merge of `pair`, from `diagonal` on, which go to `out`.
typedef struct {
  Ranges pair;
  Index diagonal, out;
  uint count, from_spare;
} Piece;

INLINE View source_of(Piece piece, global Item *spare) {
  return view_of(SORTING && piece.from_spare ? IN_SPARE : IN_SEQUENCES, spare, 0);
}

INLINE Piece piece_of_whole(ulong left_len, ulong right_len, ulong tile) {
  const ulong start = tile * SPAN;
  const Piece piece = {
      {0, left_len, 0, right_len}, start, start, min(left_len + right_len - start, (ulong)SPAN), 0};
  return piece;
}

// The job's cut also ends the job before it, so each cut is searched once.
INLINE void plan_job(Env *env, Piece piece, global Item *spare, global Job *job,
                     global Job *previous) {
  const Ranges rest = skip_merged(env, source_of(piece, spare), piece.pair, piece.diagonal);
  job->left = rest.left;
  job->right = rest.right;
  job->out = piece.out;
  job->count = piece.count;
  job->from_spare = piece.from_spare;
  if (piece.diagonal > 0)
    previous->left_end = rest.left;
  if (piece.count == count_of(rest))
    job->left_end = piece.pair.left_end;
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

// The whole group calls it.
INLINE void run_job(Env *env, Job job, global Item *spare, local Item *staged) {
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

// As `plan_job`, by the group that runs it.
INLINE Job find_job(Env *env, Piece piece, global Item *spare, local uint *tallies) {
  Ranges rests[2];
  skip_merged_together(env, source_of(piece, spare), piece.pair, piece.diagonal, piece.count,
                       tallies, rests);
  const Job job = {rests[0].left, rests[1].left, rests[0].right,
                   piece.out,     piece.count,   piece.from_spare};
  return job;
}

KERNEL merge_tiles(len, jobs, spare) {
  local Item staged[STAGED_ITEMS];
  FOR_TURNS(number, DIVIDE_UP(len, SPAN)) {
    run_job(env, jobs[number], spare, staged);
  }
}

#endif

// One job for each tile of the merge of two whole sequences.
KERNEL plan_merge(left_len, right_len, jobs) {
  const ulong tile = get_global_id(0);
  if (tile * SPAN < left_len + right_len)
    plan_job(env, piece_of_whole(left_len, right_len, tile), 0, jobs + tile,
             jobs + max(tile, 1ul) - 1);
}

// Both `plan_merge` and `merge_tiles`.
KERNEL merge_unplanned(left_len, right_len) {
  local Item staged[STAGED_ITEMS];
  local uint tallies[2];
  const Piece piece = piece_of_whole(left_len, right_len, get_group_id(0));
  run_job(env, find_job(env, piece, 0, tallies), 0, staged);
}
