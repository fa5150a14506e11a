// Reductions and scans along an axis, with a block for each work-item: on a CPU, and for items too
// large for tiles.
//
// Expects: lines.cl and scan_block.cl; COLUMNS, the most of a block; COMMUTES.

// Independent totals, which the compiler turns into vectors.
#define LANES (COMMUTES && sizeof(Item) <= 8 ? 16 : 1)

#if NARROW && !COMMUTES
#define HELD NARROW
#define FOR_COLUMNS(k, count) UNROLL for (uint k = 0; k < NARROW; k++)
#else
#define HELD COLUMNS
#define FOR_COLUMNS(k, count) IN_VECTORS(Item) for (ulong k = 0, end = (count); k < end; k++)
#endif

#ifdef CARRY
#define HAS_CARRY(has_source) !(has_source)
#else
#define HAS_CARRY(has_source) false
#endif

INLINE Item total_of_range(Env *env, ulong start, ulong end) {
  Item total;
  if (LANES > 1 && end - start >= LANES) {
    Item lanes[LANES];
    UNROLL for (uint k = 0; k < LANES; k++) lanes[k] = item_at(env, false, 0, start + k);
    for (start += LANES; start + LANES <= end; start += LANES) {
      // PoCL 7.1 vectorises only loops.
      IN_VECTORS(Item) NO_UNROLL for (uint k = 0; k < LANES; k++) {
        lanes[k] = operator(env, lanes[k], item_at(env, false, 0, start + k));
      }
    }
    UNROLL for (uint k = 0; k < LANES - 1; k++) {
      // Halves fold onto each other.
      const uint back = LANES - 1 - k, onto = back - (0x80000000u >> clz(back));
      lanes[onto] = operator(env, lanes[onto], lanes[back]);
    }
    total = lanes[0];
  } else {
    total = item_at(env, false, 0, start++);
  }
  for (; start < end; start++)
    total = operator(env, total, item_at(env, false, 0, start));
  return total;
}

INLINE void reduce_columns(Env *env, Lines lines, Block block, bool has_source,
                           global const Item *source, global Item *partials) {
  // If their order is free, several short rows count as one long one.
  const bool joins = COMMUTES && block.columns == lines.inner && block.rows > 32;
  const uint joined = joins ? clamp(min(COLUMNS, 256u) / block.columns, 1u, block.rows / 16) : 1;
  Item totals[HELD];
  FOR_COLUMNS(k, joined * block.columns) {
    totals[k] = item_at(env, has_source, source, block.first + k);
  }
  for (uint row = joined; row < block.rows; row += joined) {
    const ulong first = block.first + row * lines.inner;
    FOR_COLUMNS(k, min(joined, block.rows - row) * block.columns) {
      totals[k] = operator(env, totals[k], item_at(env, has_source, source, first + k));
    }
  }
  for (uint k = 0; k < block.columns; k++) {
    Item total = totals[k];
    for (uint row = 1; row < joined; row++)
      total = operator(env, total, totals[row * block.columns + k]);
    put(env, partials != 0, partials, block.first_total + k, total);
  }
}

// Runs a block with `block` as each of its slices in turn.
#define FOR_SLICES(count)                                                                          \
  Block block = block_of(lines, cut, get_global_id(0));                                            \
  for (uint slice = 0; get_global_id(0) < (count) && slice < block.slices;                         \
       slice++, block.first += lines.len * lines.inner, block.first_total += lines.inner)

KERNEL reduce_rows_serially(lines, cut, count, partials) {
  FOR_SLICES(count) {
    Item total = ZERO_OF(Item);
    FOR_BLOCKS(from, to, block.first, block.first + block.rows, CHAIN * LANES) {
      const Item next = total_of_range(env, from, to);
      total = from == block.first ? next : operator(env, total, next);
    }
    put(env, partials != 0, partials, block.first_total, total);
  }
}

KERNEL reduce_serially(lines, cut, count, source, partials) {
  FOR_SLICES(count) {
    if (source)
      reduce_columns(env, lines, block, true, source, partials);
    else
      reduce_columns(env, lines, block, false, source, partials);
  }
}

KERNEL scan_rows_serially(lines, cut, count, partials) {
  FOR_SLICES(count) {
    Prefix prefix;
    open_prefix(env, &prefix, lines, block, 0, false, partials);
    const Item before = prefix.total;
    extend(env, &prefix, item_at(env, false, 0, block.first));
    Item total = prefix.total;
    store(env, block.first, EXCLUSIVE ? before : total);
    const ulong end = block.first + block.rows;
    if (IN_BLOCKS && block.rows > 16) {
      FOR_BLOCKS(from, to, block.first + 1, end, CHAIN) {
        total = scan_block(env, total, from, to);
      }
    } else {
      for (ulong index = block.first + 1; index < end; index++) {
        const Item next = operator(env, total, item_at(env, false, 0, index));
        store(env, index, EXCLUSIVE ? total : next);
        total = next;
      }
    }
  }
}

INLINE void scan_columns(Env *env, Lines lines, Block block, bool has_source, global Item *source,
                         global const Item *partials) {
  const bool is_exclusive = EXCLUSIVE && !has_source;
  Item totals[HELD];
  uint row = 0;
  if (HAS_CARRY(has_source) || block.chunk > 0) {
    for (ulong k = 0; k < block.columns; k++) {
      Prefix prefix;
      open_prefix(env, &prefix, lines, block, k, has_source, partials);
      totals[k] = prefix.total;
    }
  } else {
    FOR_COLUMNS(k, block.columns) {
      totals[k] = item_at(env, has_source, source, block.first + k);
      put(env, has_source, source, block.first + k, totals[k]);
    }
    row++;
  }
  for (; row < block.rows; row++) {
    const ulong first = block.first + row * lines.inner;
    FOR_COLUMNS(k, block.columns) {
      const Item before = totals[k];
      const Item next = operator(env, before, item_at(env, has_source, source, first + k));
      totals[k] = next;
      put(env, has_source, source, first + k, is_exclusive ? before : next);
    }
  }
}

KERNEL scan_serially(lines, cut, count, source, partials) {
  FOR_SLICES(count) {
    if (source)
      scan_columns(env, lines, block, true, source, partials);
    else
      scan_columns(env, lines, block, false, source, partials);
  }
}
