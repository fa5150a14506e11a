// Reductions and scans along an axis, of blocks that pass through local memory.
//
// Expects: lines.cl; MOVED, the items that a work-item waits for together; for
// `scan_blocks_at_once`, line_look_back.cl, and LEVELS, the room for its totals.
//
// The rows of all a block's slices count as one column of rows. To move them, the `parts`
// work-items of a column take them in turn. Then each goes down a strip of RUNS rows, wherever
// lines start and end in it. RUNS is odd, which keeps the strips in different banks, and below 64.

#define TILE (GROUP * RUNS)
#define FOR_STRIP(k) UNROLL for (uint k = 0; k < RUNS; k++)
#define IS_SET(bits, k) (((bits) >> (k)&1) != 0)

// The rows that a work-item moves.
INLINE uint moves_of(Cut cut, Block block, Seat seat) {
  const bool moves = seat.down < cut.parts && seat.column < block.columns;
  const uint rows = moves ? sub_sat(block.slices * block.rows, seat.down) : 0;
  return divide_small(rows + cut.parts - 1, cut.by_parts);
}

INLINE void stage_block(Env *env, Lines lines, Cut cut, Block block, Seat seat, bool has_source,
                        global const Item *source, local Item *staged) {
  const uint pitch = cut.parts * cut.width;
  const ulong step = cut.parts * lines.inner;
  ulong index = block.first + seat.down * lines.inner + seat.column;
  staged += get_local_id(0);
  uint left = moves_of(cut, block, seat);
  Item items[MOVED];
  NO_UNROLL for (; left >= MOVED; left -= MOVED) {
    UNROLL for (uint k = 0; k < MOVED; k++) {
      items[k] = item_at(env, has_source, source, index + k * step);
    }
    UNROLL for (uint k = 0; k < MOVED; k++) staged[k * pitch] = items[k];
    index += MOVED * step;
    staged += MOVED * pitch;
  }
  // Moving the last item again leaves no branch between the loads.
  if (left > 0) {
    UNROLL for (uint k = 0; k + 1 < MOVED; k++) {
      items[k] = item_at(env, has_source, source, index + min(k, left - 1) * step);
    }
    UNROLL for (uint k = 0; k + 1 < MOVED; k++) staged[min(k, left - 1) * pitch] = items[k];
  }
}

// Each work-item stores to the places that it loaded, so a scan may be in place.
INLINE void store_block(Env *env, Lines lines, Cut cut, Block block, Seat seat, bool has_target,
                        global Item *target, local const Item *staged) {
  const uint count = moves_of(cut, block, seat), pitch = cut.parts * cut.width;
  const ulong first = block.first + seat.down * lines.inner + seat.column;
  const ulong step = cut.parts * lines.inner;
  UNROLL_PARTLY for (uint k = 0; k < count; k++) {
    put(env, has_target, target, first + k * step, staged[get_local_id(0) + k * pitch]);
  }
}

// Calls one of those two for the partial totals if there are any, and else for the stages.
#define MOVE_BLOCK(move, source)                                                                   \
  if (source)                                                                                      \
    move(env, lines, cut, block, seat, true, source, staged);                                      \
  else                                                                                             \
    move(env, lines, cut, block, seat, false, source, staged)

// The bits are those of its rows: which are there, and which start or end a line.
typedef struct {
  ulong rows, heads, tails;
  uint start;
  uint reach; // The earlier strips that its last line lies in, unless it lacks rows.
} Strip;

INLINE Strip strip_of(Cut cut, Block block, Seat seat) {
  const uint top = seat.down * RUNS,
             all = seat.column < block.columns ? block.slices * block.rows : 0;
  const uint count = min(sub_sat(all, top), (uint)RUNS), last = top + RUNS - 1;
  const uint into_line = top - divide_small(top, cut.by_rows) * cut.rows;
  const uint to_head = into_line == 0 ? 0 : cut.rows - into_line;
  const ulong rows = (1ul << count) - 1, heads = to_head <= RUNS ? cut.heads << to_head : 0;
  const ulong closing = top + count == all ? rows ^ rows >> 1 : 0;
  const Strip strip = {
      rows, heads, (heads >> 1 & rows) | closing, count > 0 ? top * cut.width + seat.column : 0,
      count == RUNS ? (last - divide_small(last, cut.by_rows) * cut.rows) / RUNS : 0};
  return strip;
}

// Gives the total since the last head, if the strip lacks no rows. The same for each of `noted`
// takes the place of that row's item.
INLINE Item total_of_strip(Env *env, Cut cut, Strip strip, ulong noted, local Item *staged) {
  const ulong joins = strip.rows & ~strip.heads;
  Item total = ZERO_OF(Item);
  if (strip.rows != 0) {
    FOR_STRIP(k) {
      Item next = staged[strip.start + k * cut.width];
      if (k > 0 && IS_SET(joins, k))
        next = operator(env, total, next);
      if (IS_SET(noted, k))
        staged[strip.start + k * cut.width] = next;
      total = next;
    }
  }
  return total;
}

// Extends each strip's total back to the start of its line. Gives the half of `totals` that holds
// them. The whole group calls it.
INLINE uint scan_strips(Env *env, Cut cut, Strip strip, Item total, local Item *totals) {
  const uint thread = get_local_id(0);
  uint side = 0;
  totals[thread] = total;
  SYNC();
  NO_UNROLL for (uint back = 1; back * RUNS < cut.rows; back *= 2) {
    if (back <= strip.reach)
      total = operator(env, totals[side + thread - back * cut.width], total);
    side = GROUP - side;
    totals[side + thread] = total;
    SYNC();
  }
  return side;
}

#define OPEN_BLOCK(number, source)                                                                 \
  cut.parts = NARROW ? GROUP / cut.width : cut.parts;                                              \
  const Block block = block_of(lines, cut, number);                                                \
  const Seat seat = seat_of(cut);                                                                  \
  MOVE_BLOCK(stage_block, source);                                                                 \
  SYNC();                                                                                          \
  const Strip strip = strip_of(cut, block, seat)

KERNEL reduce_blocks(lines, cut, source, partials) {
  local Item staged[TILE], totals[2 * GROUP];
  OPEN_BLOCK(get_group_id(0), source);
  const Item own = total_of_strip(env, cut, strip, strip.tails, staged);
  const uint side = scan_strips(env, cut, strip, own, totals);
  const uint slices = moves_of(cut, block, seat) > 0 ? block.slices : 0;
  NO_UNROLL for (uint slice = seat.down; slice < slices; slice += cut.parts) {
    const uint tail = (slice + 1) * block.rows - 1;
    Item total = staged[tail * cut.width + seat.column];
    if (tail % RUNS < block.rows - 1)
      total = operator(env, totals[side + (tail / RUNS - 1) * cut.width + seat.column], total);
    put(env, partials != 0, partials, block.first_total + slice * lines.inner + seat.column, total);
  }
}

// `prefix` is what comes before the block, and `earlier` the totals of `scan_strips`.
INLINE void scan_strip(Env *env, Cut cut, Strip strip, bool has_source, Prefix *prefix,
                       local Item *staged, local const Item *earlier) {
  if (!IS_SET(strip.heads, 0))
    extend(env, prefix, earlier[get_local_id(0) - cut.width]);
  ulong joins = strip.rows & (~strip.heads | prefix->is_some);
#ifdef CARRY
  joins = has_source ? joins : strip.rows;
#endif
  Item total = prefix->total;
  FOR_STRIP(k) {
#ifdef CARRY
    if (k > 0 && IS_SET(strip.heads, k))
      total = CARRY;
#endif
    Item next = staged[strip.start + k * cut.width];
    if (IS_SET(joins, k))
      next = operator(env, total, next);
    staged[strip.start + k * cut.width] = EXCLUSIVE && !has_source ? total : next;
    total = next;
  }
}

KERNEL scan_blocks(lines, cut, source, partials) {
  local Item staged[TILE], totals[2 * GROUP];
  OPEN_BLOCK(get_group_id(0), source);
  const uint side =
      scan_strips(env, cut, strip, total_of_strip(env, cut, strip, 0, staged), totals);
  if (strip.rows != 0) {
    Prefix prefix;
    open_prefix(env, &prefix, lines, block, seat.column, source != 0, partials);
    scan_strip(env, cut, strip, source != 0, &prefix, staged, totals + side);
  }
  SYNC();
  MOVE_BLOCK(store_block, source);
}

// One pass over lines that span several blocks. All but the last of a line end with a whole strip.
KERNEL scan_blocks_at_once(lines, cut, published) {
  local Item staged[TILE], totals[2 * GROUP], levels[LEVELS];
  global Item *const none = 0;
  FOR_TICKETS(number, TICKET_COUNTER, (uint)get_num_groups(0)) {
#if CLKIT_PTX
    if (NARROW > 0 && number + TILES_AHEAD < get_num_groups(0)) {
      const Block later = block_of(lines, cut, number + TILES_AHEAD);
      load_ahead(env, later.first, later.rows * cut.width);
    }
#endif
    OPEN_BLOCK(number, none);
    const uint side =
        scan_strips(env, cut, strip, total_of_strip(env, cut, strip, 0, staged), totals);
    const bool has_total = IS_SET(strip.tails, RUNS - 1) && block.chunk + 1 < cut.chunks;
    look_back(env, lines, cut, block, seat, has_total, totals[side + get_local_id(0)], published,
              levels);
    if (strip.rows != 0) {
      Prefix prefix;
      open_prefix(env, &prefix, lines, block, seat.column, false, 0);
      add_levels(env, &prefix, cut, block.chunk, HEIGHT(block.chunk), levels + seat.column);
      scan_strip(env, cut, strip, false, &prefix, staged, totals + side);
    }
    SYNC();
    MOVE_BLOCK(store_block, none);
  }
}
