// Reductions and scans along an axis, whose work-items read their items straight from memory.
//
// Expects: lines.cl; AT_ONCE, the items that a work-item waits for together; WALKED, the lines
// that it walks together; SCANS, if that is what it does.

// The total of `count` items that lie `step` apart.
INLINE Item total_of_every(Env *env, bool has_source, global const Item *source, ulong index,
                           ulong step, uint count) {
  Item total = ZERO_OF(Item);
  uint left = count;
  NO_UNROLL for (; left >= AT_ONCE; left -= AT_ONCE, index += AT_ONCE * step) {
    Item next = item_at(env, has_source, source, index);
    UNROLL for (uint k = 1; k < AT_ONCE; k++) {
      next = operator(env, next, item_at(env, has_source, source, index + k * step));
    }
    total = left == count ? next : operator(env, total, next);
  }
  // Loading the last item again leaves no branch between the loads.
  if (left > 0) {
    Item items[AT_ONCE];
    UNROLL for (uint k = 0; k + 1 < AT_ONCE; k++) {
      items[k] = item_at(env, has_source, source, index + min(k, left - 1) * step);
    }
    total = left == count ? items[0] : operator(env, total, items[0]);
    UNROLL for (uint k = 1; k + 1 < AT_ONCE; k++) {
      if (k < left)
        total = operator(env, total, items[k]);
    }
  }
  return total;
}

// For an operator that commutes: the `parts` work-items of a line take its items in turn.
KERNEL reduce_in_turn(lines, cut, source, partials) {
  local Item totals[GROUP];
  const Block block = block_of(lines, cut, get_group_id(0));
  const Seat seat = seat_of(cut);
  const uint slice = divide_small(seat.down, cut.by_parts), part = seat.down - slice * cut.parts;
  const bool is_line = slice < block.slices && seat.column < block.columns;
  const uint rows = is_line ? sub_sat(block.rows, part) : 0, thread = get_local_id(0);
  const uint count = divide_small(rows + cut.parts - 1, cut.by_parts);
  const ulong first = block.first + (slice * lines.len + part) * lines.inner + seat.column;
  const ulong step = cut.parts * lines.inner;
  Item total = source ? total_of_every(env, true, source, first, step, count)
                      : total_of_every(env, false, source, first, step, count);
  const uint later = min(rows, cut.parts - part);
  NO_UNROLL for (uint ahead = (uint)(0x80000000ul >> clz(cut.parts - 1)); ahead > 0; ahead /= 2) {
    // Only the half that ends here writes, so one barrier is enough.
    if (part - ahead < ahead)
      totals[thread] = total;
    SYNC();
    if (part < ahead && ahead < later)
      total = operator(env, total, totals[thread + ahead * cut.width]);
  }
  if (is_line && part == 0)
    put(env, partials != 0, partials, block.first_total + slice * lines.inner + seat.column, total);
}

// Goes down `count` lines together, which lie `apart` from `index` on, and `parts` from `line` on.
INLINE void walk_lines(Env *env, Lines lines, Cut cut, uint count, ulong index, ulong apart,
                       ulong line) {
  Item totals[WALKED], items[WALKED];
  UNROLL for (uint k = 0; k < count; k++) load(env, index + k * apart, &totals[k]);
  UNROLL for (uint k = 0; k < count; k++) {
    Item result = totals[k];
#ifdef CARRY
    totals[k] = operator(env, CARRY, totals[k]);
    result = EXCLUSIVE ? CARRY : totals[k];
#endif
    if (SCANS)
      store(env, index + k * apart, result);
  }
  NO_UNROLL for (uint row = 1; row < cut.rows; row++) {
    index += lines.inner;
    UNROLL for (uint k = 0; k < count; k++) load(env, index + k * apart, &items[k]);
    UNROLL for (uint k = 0; k < count; k++) {
      const Item before = totals[k];
      totals[k] = operator(env, before, items[k]);
      if (SCANS)
        store(env, index + k * apart, EXCLUSIVE ? before : totals[k]);
    }
  }
  UNROLL for (uint k = 0; k < count; k++) {
    if (!SCANS)
      store(env, line + k * cut.parts, totals[k]);
  }
}

// For short lines. A work-item takes every `parts`th of a block's, up to WALKED of them. The next
// lies in a later slice, or if there is one slice, to the right.
KERNEL walk_block(lines, cut) {
  const Block block = block_of(lines, cut, get_group_id(0));
  const Seat seat = seat_of(cut);
  const uint thread = get_local_id(0),
             count = thread < cut.parts ? block.slices * block.columns : 0;
  const ulong apart = cut.slices > 1 ? cut.parts * lines.len : cut.parts;
  ulong index = block.first + seat.down * lines.len * lines.inner + seat.column;
  if (thread + (WALKED - 1) * cut.parts < count) {
    walk_lines(env, lines, cut, WALKED, index, apart, block.first_total + thread);
  } else {
    NO_UNROLL for (uint line = thread; line < count; line += cut.parts, index += apart) {
      walk_lines(env, lines, cut, 1, index, apart, block.first_total + line);
    }
  }
}
