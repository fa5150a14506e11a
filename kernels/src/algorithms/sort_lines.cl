// A stable merge sort of lines of one length, which lie end to end. It keeps the start of each.
//
// Expects: sort_strip.cl, merge_tile.cl and small_division.cl; load and store; Pieces and Bundles,
// which `engine/merge/lines.rs` explains.
//
// A line is cut into pieces that fit a tile. Those are sorted, and then merged in passes that go
// from `source` to `target`. The last step gives the items to the sink.

// The items that a group sorts: one piece, or several lines if each is one.
typedef struct {
  ulong first, first_kept;
  uint lines, len, kept;
} Batch;

INLINE Batch batch_of(Pieces pieces, uint lines_each, ulong number) {
  const ulong slab = number / pieces.count, start = (number - slab * pieces.count) * pieces.size;
  const ulong line = slab * lines_each;
  const Batch batch = {line * pieces.len + start, line * pieces.kept + start,
                       (uint)min(pieces.lines - line, (ulong)lines_each),
                       (uint)min(pieces.len - start, (ulong)pieces.size),
                       (uint)min(sub_sat(pieces.kept, start), (ulong)pieces.size)};
  return batch;
}

// One job for each piece, in the pass that merges runs of `run` items.
KERNEL plan_lines(pieces, run, source, jobs) {
  const ulong job = get_global_id(0), line = job / pieces.count;
  if (line >= pieces.lines)
    return;
  const ulong first = line * pieces.len, start = (job - line * pieces.count) * pieces.size;
  const ulong left = start - start % (2 * run), middle = first + min(left + run, pieces.len);
  const Ranges pair = {first + left, middle, middle, first + min(left + 2 * run, pieces.len)};
  const Piece piece = {pair, start - left, first + start,
                       min(pieces.len - start, (ulong)pieces.size), true};
  plan_job(env, piece, source, jobs + job, jobs + max(job, 1ul) - 1);
}

// The number of this group's job. The last pass has only those that keep an item.
INLINE ulong job_of(Pieces pieces, uint jobs_each) {
  const uint line = (uint)get_group_id(0) / jobs_each;
  return (ulong)line * pieces.count + ((uint)get_group_id(0) - line * jobs_each);
}

#if CPU

// Gives the half of `room` in which the sorted items lie.
BULKY global Item *sort_piece(Env *env, ulong start, uint len, global Item *room, uint half_len) {
  global Item *from = room, *to = room + half_len;
  for (uint first = 0; first < len; first += ITEMS) {
    Item items[ITEMS];
    FOR_ITEMS(k)
    items[k] = read_left(env, SEQUENCES, start + min(first + k, len - 1));
    sort_strip(env, items, bits_from(len - first));
    FOR_ITEMS(k) {
      if (first + k < len)
        from[first + k] = items[k];
    }
  }
  for (uint run = ITEMS; run < len; run *= 2) {
    for (uint first = 0; first < len; first += 2 * run) {
      const uint middle = min(first + run, len);
      const Ranges pair = {first, middle, middle, min(middle + run, len)};
      merge_serially(env, SPARE(from), SPARE(to), pair, first);
    }
    global Item *const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

KERNEL sort_pieces(pieces, bundles, batches, rooms, target) {
  global Item *room = rooms + get_group_id(0) * 2 * pieces.size;
  for (ulong number = get_group_id(0); number < batches; number += get_num_groups(0)) {
    const Batch batch = batch_of(pieces, bundles.lines_each, number);
    for (uint line = 0; line < batch.lines; line++) {
      const ulong first = batch.first + line * pieces.len;
      global const Item *sorted = sort_piece(env, first, batch.len, room, pieces.size);
      for (uint k = 0; target && k < batch.len; k++)
        target[first + k] = sorted[k];
      for (uint k = 0; !target && k < batch.kept; k++)
        store(env, batch.first_kept + line * pieces.kept + k, sorted[k]);
    }
  }
}

KERNEL merge_pieces(pieces, jobs_each, jobs, source, target, is_last) {
  const ulong number = job_of(pieces, jobs_each);
  const Job job = jobs[number];
  const Batch batch = batch_of(pieces, 1, number);
  merge_serially(env, SPARE(source), SPARE(target), ranges_of(job), job.out);
  for (uint k = 0; is_last && k < batch.kept; k++)
    store(env, batch.first_kept + k, target[job.out + k]);
}

#else

// Where in local memory the item of that number in a batch lies.
#define PLACE_OF_ITEM(number) ((number) + divide_small(number, bundles.by_len) * bundles.padding)

KERNEL sort_pieces(pieces, bundles, batches, rooms, target) {
  local Item staged[STAGED_ITEMS];
  const Batch batch = batch_of(pieces, bundles.lines_each, get_group_id(0));
  const uint count = batch.lines * batch.len, thread = get_local_id(0);
  Item items[ITEMS];
  // Loading the last item again leaves no branch between the loads.
  FOR_ITEMS(k)
  items[k] = read_left(env, SEQUENCES, batch.first + min(STRIPE(k), count - 1));
  FOR_ITEMS(k) {
    if (STRIPE(k) < count)
      staged[PLACE_OF_ITEM(STRIPE(k))] = items[k];
  }
  // In place, the stores overwrite what other work-items loaded.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  const uint bundle = thread / bundles.strips, strip = thread - bundle * bundles.strips;
  const uint start = bundle * bundles.strips * ITEMS;
  const uint len = min(sub_sat(count, bundle * bundles.len), bundles.len);
  const uint walls = (bundles.walls | bits_from(sub_sat(len, strip * ITEMS))) & ~bits_from(ITEMS);
  FOR_ITEMS(k)
  items[k] = staged[thread * ITEMS + k];
  NO_UNROLL for (uint round = 0; round < min(batch.len, (uint)ITEMS); round += 2) {
    exchange_pairs(env, items, walls, 1);
    exchange_pairs(env, items, walls, 2);
  }
  FOR_ITEMS(k)
  staged[thread * ITEMS + k] = items[k];

  NO_UNROLL for (uint run = 1; run < bundles.strips; run *= 2) {
    SYNC();
    const uint left = (strip & ~(2 * run - 1)) * ITEMS, middle = left + run * ITEMS;
    const uint end = middle < len ? min(middle + run * ITEMS, len) : left;
    merge_staged(env, staged, start + left, start + middle, start + end);
  }
  SYNC();

  if (target) {
    write_staged(env, SPARE(target), batch.first, count, staged);
  } else {
    _Pragma("unroll 4") for (uint k = thread; k < batch.lines * batch.kept; k += GROUP) {
      const uint number = k + divide_small(k, bundles.by_kept) * (batch.len - batch.kept);
      store(env, batch.first_kept + k, staged[PLACE_OF_ITEM(number)]);
    }
  }
}

KERNEL merge_pieces(pieces, jobs_each, jobs, source, target, is_last) {
  local Item staged[STAGED_ITEMS];
  const ulong number = job_of(pieces, jobs_each);
  const Job job = jobs[number];
  const Ranges ranges = ranges_of(job);
  stage_ranges(env, SPARE(source), ranges, staged);
  SYNC();
  merge_staged(env, staged, 0, ranges.left_end - ranges.left, job.count);
  SYNC();
  if (is_last) {
    const Batch batch = batch_of(pieces, 1, number);
    _Pragma("unroll 4") for (uint k = get_local_id(0); k < batch.kept; k += GROUP) {
      store(env, batch.first_kept + k, staged[k]);
    }
  } else {
    write_staged(env, SPARE(target), job.out, job.count, staged);
  }
}

#endif
