// A whole sort in one launch, for a length that is short or that the host does not know. A launch
// for each step would cost more than a short sort itself.
//
// Expects: radix_few.cl, radix_onesweep.cl and published.cl; fewer than 2^COUNT_BITS keys; a driver
// with `fences_among_groups`.
//
// Groups draw tasks by ticket: first chunks to count, and then the tiles of one pass after another.
// A task starts once all those of the step before have finished. They were drawn earlier, and so
// are running. `totals` has a row for each digit, and then a word for each: whether it is the same
// in all keys, and so needs no pass.

// Behind the ticket counter. The last group to leave sets all three back to 0.
#define FINISHED_TASKS (TICKET_COUNTER + 16)
#define GROUPS_GONE (TICKET_COUNTER + 17)
#define ALL_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define COUNTERS (MOST_PASSES * DIGITS)
// Earlier tiles that are looked at together. Those of a short sort all get there at the same time.
#define GLANCE 4

typedef union {
#if DEVICE_LENGTH
  Runs sides[2];
#endif
  uint counters[COUNTERS];
  TileStorage tile;
} SortStorage;

// What a group is to do next, and what it keeps for that. In registers this would crowd out keys.
enum { COUNTS, SWEEPS, COPIES_BACK, LEAVES };
typedef struct {
  ulong varying; // A bit for each digit that needs a pass.
  uint tiles, groups;
  uint kind, part, step, digit;
} Task;

// One work-item calls it.
INLINE void await_tasks(Published published, uint count) {
  while (load_coherent32(FINISHED_TASKS) < count) {
  }
  fence_among_groups();
}

// One work-item draws the next task, and waits until that can start.
INLINE void draw_task(Published published, global const uint *totals, local Task *task) {
  const uint number = atomic_inc(TICKET_COUNTER);
  task->part = number;
  if (number < task->groups)
    return;
  if (task->kind == COUNTS) {
    await_tasks(published, 1 + task->groups);
    ulong varying = 0;
    UNROLL_PARTLY for (uint digit = 0; digit < MOST_PASSES; digit++) {
      varying |= (ulong)!totals[COUNTERS + digit] << digit;
    }
    // Only a pass writes the numbers.
    task->varying = varying ? varying : NUMBERED;
  }
  const uint step = (number - task->groups) / task->tiles, passes = popcount(task->varying);
  ulong later = task->varying;
  NO_UNROLL for (uint k = 0; k < min(step, passes); k++) later &= later - 1;
  // An odd number of passes is followed by a copy.
  task->kind = step < passes ? SWEEPS : step < passes + passes % 2 ? COPIES_BACK : LEAVES;
  task->part = (number - task->groups) % task->tiles;
  task->step = step;
  task->digit = 63 - clz(later & -later);
  if (step > 0 && task->kind != LEAVES)
    await_tasks(published, 1 + task->groups + step * task->tiles);
}

INLINE void finish_task(Published published) {
  barrier(ALL_FENCES);
  if (get_local_id(0) == 0) {
    fence_among_groups();
    atomic_inc(FINISHED_TASKS);
  }
}

// As `look_back`, from tile number `tile`.
INLINE uint glance_back(global uint *word, uint tile, uint epoch) {
  uint earlier = 0;
  while (tile > 0) {
    uint entries[GLANCE];
    UNROLL for (uint k = 0; k < GLANCE; k++) {
      entries[k] = load_coherent32(word - min(k + 1, tile) * DIGITS);
    }
    bool goes_on = true;
    UNROLL for (uint k = 0; k < GLANCE; k++) {
      goes_on &= tile > 0 && entries[k] >> EPOCH_SHIFT == epoch;
      if (goes_on) {
        earlier += entries[k] & COUNT_MASK;
        word -= DIGITS;
        tile = entries[k] & INCLUSIVE ? 0 : tile - 1;
      }
    }
  }
  return earlier;
}

INLINE void count_each_digit(local uint *counters, Key code) {
  UNROLL for (uint digit = 0; digit < MOST_PASSES; digit++) {
    atomic_inc(counters + digit * DIGITS + (uint)(code >> (digit * DIGIT_BITS)) % DIGITS);
  }
}

// Counts the keys of `each` tiles, and clears their rows of `counts`. The first task also clears
// the totals, which counts as a task of its own.
INLINE void count_task(Published published, uint task, uint each, Columns data, uint len, Slot slot,
                       global uint *totals, global uint *counts, local uint *counters) {
  const ulong chunk_start = min((ulong)task * each * TILE, (ulong)len);
  const ulong chunk_end = min(chunk_start + each * TILE, (ulong)len);
  if (task == 0) {
    for (uint k = get_local_id(0); k < COUNTERS + MOST_PASSES; k += GROUP)
      totals[k] = 0;
    finish_task(published);
  }
  for (uint k = get_local_id(0); k < COUNTERS; k += GROUP)
    counters[k] = 0;
  const uint words = DIVIDE_UP((uint)(chunk_end - chunk_start), TILE) * DIGITS;
  for (uint k = get_local_id(0); k < words; k += GROUP)
    counts[(ulong)task * each * DIGITS + k] = 0;
  SYNC();
  COUNT_CHUNK(data, count_each_digit(counters, sorted_bits(slot, key)));
  if (get_local_id(0) == 0)
    await_tasks(published, 1);
  barrier(ALL_FENCES);
  UNROLL_PARTLY for (uint k = get_local_id(0); k < COUNTERS; k += GROUP) {
    const uint count = counters[k];
    // Only a digit that is the same throughout this chunk is worth the wait for its total.
    if (count > 0 && count < chunk_end - chunk_start)
      atomic_add(totals + k, count);
    else if (count > 0 && atomic_add(totals + k, count) + count == len)
      totals[COUNTERS + k / DIGITS] = 1;
  }
}

INLINE void sweep_task(Env *env, Group group, Pass pass, uint tile, Columns from, Columns to,
                       uint len, global const uint *totals, global uint *counts,
                       local TileStorage *storage) {
  const uint count = min(len - tile * TILE, (uint)TILE), epoch = pass.number % 3 + 1;
  const Columns source = columns_from(from, tile * TILE);
  global uint *words = counts + (ulong)tile * DIGITS;
  Index starts[OWNED];
  FOR_OWNED(k, digit, group.thread)
    starts[k] = totals[pass.row * DIGITS + digit];
  HeldKeys held;
  count_tile(group, pass, source, count, storage, &held, false);
  FOR_OWNED(k, digit, group.thread)
    store_coherent32(words + digit, epoch << EPOCH_SHIFT | held.counts[k]);
  scan_digits(env, group, starts);
  rank_tile(env, group, pass, source, tile * TILE, count, false, storage, &held);
  FOR_OWNED(k, digit, group.thread) {
    const uint earlier = glance_back(words + digit, tile, epoch);
    store_coherent32(words + digit, epoch << EPOCH_SHIFT | INCLUSIVE | (earlier + held.counts[k]));
    storage->offsets[digit] = starts[k] + earlier - held.starts[k];
  }
  scatter_tile(group, pass, source, to, count, storage, &held);
}

// With a schedule, it sorts only up to `most_left` keys, which the launches before it have left
// alone, or if they have failed. Under a bound, up to FEW whole keys are merged.
KERNEL sort_at_once(data, spare, length, slot, most_left, published, totals, counts) {
  OPEN_GROUP;
  local SortStorage storage;
  local Task task;
  const uint len = length, tiles = DIVIDE_UP(len, TILE);
  const uint few = DEVICE_LENGTH && slot.high_bit - slot.low_bit == KEY_BITS ? FEW : 0;
  const uint groups = len <= few ? 1 : min(tiles, (uint)get_num_groups(0));
  if (get_group_id(0) >= groups || (slot.schedule && len > most_left && !slot.schedule->failed))
    return;
#if DEVICE_LENGTH
  if (len <= few) {
    merge_few(data, spare, len, slot.order, storage.sides);
    return;
  }
#endif

  if (get_local_id(0) == 0) {
    task.tiles = tiles;
    task.groups = groups;
    task.kind = COUNTS;
  }
  slot.schedule = 0;
  for (;;) {
    if (get_local_id(0) == 0)
      draw_task(published, totals, &task);
    barrier(ALL_FENCES);
    // Otherwise every address that follows from it is kept in a register between tiles.
    group.thread = opaque(group.thread);
    const uint kind = task.kind, part = task.part;
    if (kind == LEAVES)
      break;
    if (kind == COUNTS) {
      count_task(published, part, DIVIDE_UP(task.tiles, task.groups), data, len, slot, totals,
                 counts, storage.counters);
    } else if (kind == SWEEPS) {
      slot.number = task.digit;
      Pass pass = open_pass(slot);
      pass.number = task.step;
      sweep_task(env, group, pass, part, task.step % 2 ? spare : data, task.step % 2 ? data : spare,
                 len, totals, counts, &storage.tile);
    } else {
      copy_items(spare, data, part * TILE, min(part * TILE + TILE, len));
    }
    finish_task(published);
  }

  if (get_local_id(0) > 0)
    return;
  fence_among_groups();
  if (atomic_inc(GROUPS_GONE) == task.groups - 1) {
    store_coherent32(TICKET_COUNTER, 0);
    store_coherent32(FINISHED_TASKS, 0);
    store_coherent32(GROUPS_GONE, 0);
  }
}
