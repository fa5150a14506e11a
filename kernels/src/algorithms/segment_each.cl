// Reduces or scans segments that each have a work-group, which needs no search to find its items.
//
// Expects: scan.cl, with the initial value as CARRY; look_back.cl, group_search.cl and offsets.cl;
// Segmented; REDUCE; COMMUTES, if it reduces, and the order of the operands does not matter.
//
// A segment of more than `piece` items is left to the *helpers*, which are the first groups. Helper
// `k` takes the piece from item `k * piece` on, and the first in a segment also what lies before.

typedef struct {
  ulong start, end;
} Range;

// The items between offset number `cut` and the one before, or none if those are out of order. The
// items outside all offsets count as segments too.
INLINE Range segment_before(Env *env, Segmented all, ulong cut, bool *is_valid) {
  const ulong start = start_before(env, cut);
  const ulong end = cut < all.offset_count ? offset_at(env, cut) : all.len;
  *is_valid = start <= end && end <= all.len;
  const Range segment = {*is_valid ? start : 0, *is_valid ? end : 0};
  return segment;
}

INLINE Range piece_of(Range segment, ulong number, ulong piece) {
  const ulong anchor = number * piece;
  const Range range = {anchor - segment.start < piece ? segment.start : anchor,
                       min(anchor + piece, segment.end)};
  return range;
}

#define WHOLE_WORDS (sizeof(Item) % 16 == 0)

// As `load`, but with the widest words where an item is a run.
INLINE Item item_at(Env *env, ulong index) {
  Item items[RUN];
  if (WHOLE_WORDS && env->aligned)
    load_run(env, index, items);
  else
    load(env, index, items);
  return items[0];
}

#define ITEMS (RUNS * RUN)

#if COMMUTES

#define STAGED 1

// Goes on from `prefix`. Work-items take the items in turn.
INLINE Prefix fold_range(Env *env, Group group, Range range, Prefix prefix, bool writes,
                         local Item *staged) {
  const uint count = range.end - range.start;
  Total total = ZERO_OF(Total);
  NO_UNROLL for (uint first = group.thread; first < count; first += TILE) {
    Item items[ITEMS];
    UNROLL for (uint k = 0; k < ITEMS; k++) {
      if (first + k * GROUP < count)
        items[k] = item_at(env, range.start + first + k * GROUP);
    }
    UNROLL for (uint k = 1; k < ITEMS; k++) {
      if (first + k * GROUP < count)
        items[0] = operator(env, items[0], items[k]);
    }
    total = first < TILE ? items[0] : operator(env, total, items[0]);
  }
  total = reduce_group(env, group, total, min(count, (uint)GROUP));
  return count > 0 ? extend(env, prefix, total) : prefix;
}

#else

#define STAGED TILE

// Goes on from `prefix`. A tile passes through local memory, where each work-item takes a strip. An
// odd length keeps the strips in different banks.
INLINE Prefix fold_range(Env *env, Group group, Range range, Prefix prefix, bool writes,
                         local Item *staged) {
  NO_UNROLL for (ulong start = range.start; start < range.end; start += TILE) {
    const uint count = tile_count(start, range.end), each = DIVIDE_UP(count, GROUP) | 1;
    const uint left = sub_sat(count, group.thread);
    Item items[ITEMS];
    UNROLL for (uint k = 0; k < ITEMS; k++) {
      if (k * GROUP < left)
        items[k] = item_at(env, start + group.thread + k * GROUP);
    }
    UNROLL for (uint k = 0; k < ITEMS; k++) {
      if (k * GROUP < left)
        staged[group.thread + k * GROUP] = items[k];
    }
    SYNC();
    const uint first = min(group.thread * each, count), last = min(first + each, count);
    Total own = staged[min(first, count - 1)], before;
    _Pragma("unroll 4") for (uint k = first + 1; k < last; k++) {
      own = operator(env, own, staged[k]);
    }
    const Total total = scan_group(env, group, own, DIVIDE_UP(count, each), &before);
    if (writes) {
      Prefix running = first > 0 && first < last ? extend(env, prefix, before) : prefix;
      _Pragma("unroll 4") for (uint k = first; k < last; k++) {
        staged[k] = scan_item(env, &running, staged[k]);
      }
      SYNC();
      _Pragma("unroll 4") for (uint k = group.thread; k < count; k += GROUP) {
        const Item results[RUN] = {staged[k]};
        if (WHOLE_WORDS && env->aligned)
          store_run(env, start + k, results);
        else
          store(env, start + k, results[0]);
      }
    }
    prefix = extend(env, prefix, total);
  }
  return prefix;
}

#endif

INLINE void store_total(Env *env, Group group, Segmented all, ulong cut, Prefix prefix) {
  if (REDUCE && group.thread == 0 && cut > 0 && cut < all.offset_count)
    store(env, cut - 1, prefix.total);
}

KERNEL fold_each(all, piece, helpers, published) {
  OPEN_GROUP;
  local Item staged[STAGED];
  local uint tallies[2];
  const Prefix nothing = {false, ZERO_OF(Total)}, initial = open_prefix(env, false, nothing.total);
  bool is_valid;
  if (get_group_id(0) >= helpers) {
    const ulong cut = get_group_id(0) - helpers;
    const Range segment = segment_before(env, all, cut, &is_valid);
    if (!is_valid)
      refuse_offsets(env);
    if (segment.end - segment.start <= piece)
      store_total(env, group, all, cut, fold_range(env, group, segment, initial, !REDUCE, staged));
    return;
  }
  FOR_TICKETS(number, TICKET_COUNTER, helpers) {
    const ulong anchor = number * piece;
    const Item item = item_at(env, anchor);
    SEARCH_BOTH_SIDES(cuts, all.offset_count, tallies, side, cut,
                      !side && cut < all.offset_count && offset_at(env, cut) <= anchor)
    const Range segment = segment_before(env, all, cuts[0], &is_valid);
    if (segment.end - segment.start <= piece || anchor < segment.start || anchor >= segment.end) {
      // Only offsets out of order could make another helper wait for this.
      if (group.thread == 0)
        publish(published, number, item);
      return;
    }
    const uint opening = DIVIDE_UP(segment.start, piece);
    Total total, earlier;
    FOR_ATTEMPTS(attempt, number) {
      const Range range = piece_of(segment, attempt.tile, piece);
      total = fold_range(env, group, range, nothing, false, staged).total;
      announce(group, published, attempt.tile, total);
      earlier = look_back_over(env, group, published, &attempt, total, attempt.tile - opening);
    }
    const Range range = piece_of(segment, number, piece);
    const Prefix prefix = open_prefix(env, number > opening, earlier);
    if (!REDUCE)
      fold_range(env, group, range, prefix, true, staged);
    else if (range.end == segment.end)
      store_total(env, group, all, cuts[0], extend(env, prefix, total));
  }
}
