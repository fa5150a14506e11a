// The totals of all blocks before this one, for each of its lines, within one pass over the data.
//
// Expects: lines.cl and published.cl.
//
// The blocks of a line are the leaves of a tree with 8 branches at each of its levels. A block
// publishes the total of the highest node that it ends. Each octal digit of its number then says
// how many nodes of that level lie before it. They always combine in the same order, so float
// results do not depend on timing, and no chain of waits is longer than the tree is high.

#define DIGIT(chunk, level) ((chunk) >> 3 * (level)&7)
#define HEIGHT(chunk) ((34 - clz(chunk)) / 3)
// The entries that a work-item waits for together.
#define ASKED_AT_ONCE (sizeof(Item) <= 8 ? 7 : 1)

// Whether all are there. Asking for the last one again leaves no branch between the loads.
INLINE bool read_entries(Published published, uint first, uint step, uint count, Entry *entries) {
  bool are_there = true;
  UNROLL for (uint k = 0; k < ASKED_AT_ONCE; k++) {
    are_there &= read_entry(published, first + min(k, count - 1) * step, &entries[k]);
  }
  return are_there;
}

// The total of `count` entries that lie `step` apart.
INLINE Item await_entries(Env *env, Published published, uint first, uint step, uint count) {
  Item total = ZERO_OF(Item);
  for (uint done = 0; done < count; done += ASKED_AT_ONCE) {
    Entry entries[ASKED_AT_ONCE];
    while (!read_entries(published, first + done * step, step, count - done, entries)) {
    }
    UNROLL for (uint k = 0; k < ASKED_AT_ONCE; k++) {
      if (done + k < count)
        total = done + k == 0 ? entries[0].total : operator(env, total, entries[k].total);
    }
  }
  return total;
}

// Extends `prefix` by what lies before the block at the lowest `count` levels.
INLINE void add_levels(Env *env, Prefix *prefix, Cut cut, uint chunk, uint count,
                       local const Item *levels) {
  NO_UNROLL for (uint level = count; level-- > 0;) {
    if (DIGIT(chunk, level) > 0)
      extend(env, prefix, levels[level * cut.width]);
  }
}

// Fills `levels` for `add_levels`. One work-item of each column `has_total`, that of the block. The
// whole group calls it.
INLINE void look_back(Env *env, Lines lines, Cut cut, Block block, Seat seat, bool has_total,
                      Item total, Published published, local Item *levels) {
  const uint own = (uint)block.first_total + seat.column, inner = (uint)lines.inner;
  const uint ended = (31 - clz(~block.chunk & (block.chunk + 1))) / 3;
  const uint height =
      seat.down < cut.parts && seat.column < block.columns ? HEIGHT(block.chunk) : 0;
  // The nodes below the one that this block ends come first, since later blocks wait for that.
  NO_UNROLL for (uint turn = 0; turn < 2; turn++) {
    const uint from = turn == 0 ? 0 : ended, to = turn == 0 ? min(ended, height) : height;
    NO_UNROLL for (uint level = from + seat.down; level < to; level += cut.parts) {
      const uint span = 1u << 3 * level, back = (block.chunk & (8 * span - 1)) + 1 - span;
      levels[level * cut.width + seat.column] = await_entries(
          env, published, own - back * inner, span * inner, DIGIT(block.chunk, level));
    }
    SYNC();
    if (turn == 0 && has_total) {
      Prefix node = {total, false};
      add_levels(env, &node, cut, block.chunk, ended, levels + seat.column);
      extend(env, &node, total);
      publish(published, own, node.total);
    }
  }
}
