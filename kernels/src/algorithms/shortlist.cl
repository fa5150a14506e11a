// Lists, in any order, some items among which are the first `k` of a stable sort.
//
// Expects: shortlist_order.cl, tile.cl, group_scan.cl and ranks.cl; Position, the host's `usize`;
// Shortlist, whose room is below 2^31.
//
// A random sample gives a limit that a little more than `k` items reach. Positions break ties, so
// the odds are the same for every input.

INLINE void list_entry(Shortlist list, uint place, Total entry) {
  if (place < list.room) {
    list.items[place] = entry.item;
    list.positions[place] = entry.position;
  }
}

// Gives the first of so many places on the list.
INLINE uint take_places(Shortlist list, uint count) {
  return count > 0 ? atomic_add((global uint *)list.count, count) : 0;
}

// SplitMix64.
INLINE ulong random_below(ulong len, ulong number) {
  number *= 0x9E3779B97F4A7C15ul;
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9ul;
  number = (number ^ number >> 27) * 0x94D049BB133111EBul;
  return mul_hi(number ^ number >> 31, len);
}

// Each group draws so many items, and keeps the first.
KERNEL draw_samples(len, each, seed, firsts) {
  OPEN_GROUP;
  const ulong start = seed + (ulong)get_group_id(0) * each;
  Total first = entry_at(env, random_below(len, start + min(group.thread, each - 1)));
  _Pragma("unroll 4") for (uint k = group.thread + GROUP; k < each; k += GROUP) {
    first = combine(env, first, entry_at(env, random_below(len, start + k)));
  }
  first = reduce_group(env, group, first, GROUP);
  if (group.thread == 0)
    firsts[get_group_id(0)] = first;
}

// Each group ranks one of the `firsts`. That of the given rank is the limit, and goes behind them.
KERNEL choose_limit(firsts, rank, list) {
  local uint earlier;
  const uint count = get_num_groups(0), own = get_group_id(0);
  const Total entry = firsts[own];
  if (get_local_id(0) == 0)
    earlier = 0;
  SYNC();
  uint found = 0;
  for (uint k = get_local_id(0); k < count; k += GROUP)
    found += k < own ? !comes_after(env, firsts[k], entry) : comes_after(env, entry, firsts[k]);
  if (found > 0)
    atomic_add(&earlier, found);
  SYNC();
  if (get_local_id(0) == 0 && earlier == rank) {
    firsts[count] = entry;
    *list.count = 0;
  }
}

// Most blocks of this many items have nothing to list, which vectors find out quickly.
#define GLANCED 32
// Cores that took one place at a time would queue up for the counter.
#define GATHERED 256

// Counts every item up to the limit, and lists those that there is room for.
KERNEL list_up_to(chunks, limits, list) {
  OPEN_CHUNK(chunks);
  const Total limit = *limits;
#if CPU
  ulong gathered[GATHERED];
  uint count = 0;
  for (ulong start = chunk_start; start < chunk_end; start += GLANCED) {
    uint any = start + GLANCED > chunk_end;
    const int least_unwanted = start <= limit.position;
    IN_VECTORS(Item)
    NO_UNROLL for (uint k = 0; k < (start + GLANCED > chunk_end ? 0 : GLANCED); k++) {
      any |= compare(env, entry_at(env, start + k).item, limit.item) < least_unwanted;
    }
    for (ulong index = start; any && index < min(start + GLANCED, chunk_end); index++) {
      gathered[count] = index;
      count += !comes_after(env, entry_at(env, index), limit);
    }
    if (count > GATHERED - GLANCED || start + GLANCED >= chunk_end) {
      const uint first = take_places(list, count);
      for (uint k = 0; k < count; k++)
        list_entry(list, first + k, entry_at(env, gathered[k]));
      count = 0;
    }
  }
#else
  local uint in_tile, first_of_tile;
  const uint thread = get_local_id(0);
  if (thread == 0)
    in_tile = 0;
  SYNC();
  FOR_TILES(chunk_start, chunk_end, thread) {
    // So many of the tile's items come early enough to be listed if they equal the limit.
    const uint early = min(sub_sat(limit.position + 1, start), (ulong)TILE);
    uint own = 0;
    FOR_RUNS(r) {
      FOR_RUN(j) {
        const int least_unwanted = is_inside(RUN_START(r, 0) + j, thread, early);
        held.kept[r] &=
            ~((uint)(compare(env, held.items[r][j], limit.item) >= least_unwanted) << j);
      }
      own += popcount(held.kept[r]);
    }
    uint place = own > 0 ? atomic_add(&in_tile, own) : 0;
    SYNC();
    if (thread == 0) {
      first_of_tile = take_places(list, in_tile);
      in_tile = 0;
    }
    SYNC();
    place += first_of_tile;
    FOR_RUNS(r)
      FOR_RUN(j) {
        const Total entry = {start + thread * RUN + (RUN_START(r, 0) + j), held.items[r][j]};
        if (HAS_BIT(held.kept[r], j))
          list_entry(list, place++, entry);
      }
  }
#endif
}

// Restores a heap of `count` positions, with the last in the order on top, below `place`.
INLINE void sift_down(Env *env, global Position *heap, uint count, uint place) {
  const Total entry = entry_at(env, heap[place]);
  for (uint child; (child = 2 * place + 1) < count; place = child) {
    Total later = entry_at(env, heap[child]);
    const Total other = entry_at(env, heap[min(child + 1, count - 1)]);
    if (comes_after(env, other, later)) {
      later = other;
      child = min(child + 1, count - 1);
    }
    if (!comes_after(env, later, entry))
      break;
    heap[place] = later.position;
  }
  heap[place] = entry.position;
}

// After a fault the result means nothing, and is not worth waiting for.
#ifdef CAN_FAULT
#define IS_WANTED (env->claim[REPORT_SITE] == 0)
#else
#define IS_WANTED true
#endif

INLINE bool has_misled(Shortlist list, uint k) {
  return *list.count < k || *list.count > list.room;
}

// If the sample has misled, one work-item lists the `k` items alone. That is slow, but happens in
// fewer than one call of 10^8.
INLINE void list_alone(Env *env, ulong len, uint k, Shortlist list) {
  for (uint place = 0; place < k; place++)
    list.positions[place] = place;
  // The first `k` steps build the heap, from its end.
  for (ulong step = 0; step < len && IS_WANTED; step++) {
    const bool enters =
        step >= k && comes_after(env, entry_at(env, list.positions[0]), entry_at(env, step));
    if (enters)
      list.positions[0] = step;
    if (enters || step < k)
      sift_down(env, list.positions, k, enters ? 0 : k - 1 - step);
  }
  for (uint place = 0; place < k; place++)
    list.items[place] = entry_at(env, list.positions[place]).item;
}

KERNEL mend_list(len, k, list) {
  if (get_local_id(0) == 0 && has_misled(list, k)) {
    list_alone(env, len, k, list);
    *list.count = k;
  }
}

INLINE Total listed(Shortlist list, uint place) {
  Total entry = ZERO_OF(Total);
  entry.item = list.items[place];
  entry.position = list.positions[place];
  return entry;
}

// Instead of `mend_list`, stores the first `k` of a short list in order: their items, or else their
// positions. A list that needs mending is left to one group.
KERNEL rank_list(len, k, list, items, positions) {
  OPEN_RANKS(Total);
  const bool mends = has_misled(list, k);
  const uint thread = get_local_id(0), listed_count = !mends                 ? *list.count
                                                      : get_group_id(0) == 0 ? k
                                                                             : 0;
  if (mends && get_global_id(0) == 0)
    list_alone(env, len, k, list);
  barrier(CLK_GLOBAL_MEM_FENCE);
  const uint stride = RANKED * (mends ? 1 : get_num_groups(0));
  for (uint first = get_group_id(0) * RANKED; first < listed_count; first += stride) {
    const uint own = first + thread % RANKED;
    const Total entry = listed(list, min(own, listed_count - 1));
    COUNT_RANKS(Total, listed_count, index, listed(list, index), other,
                comes_after(env, entry, other));
    if (thread < RANKED && own < listed_count && ranks[thread] < k) {
      if (items)
        items[ranks[thread]] = entry.item;
      else
        positions[ranks[thread]] = entry.position;
    }
  }
}
