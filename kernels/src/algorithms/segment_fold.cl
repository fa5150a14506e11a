// Reduces or scans each segment. A work-group goes through a chunk of tiles with a running total.
//
// Expects: segment_path.cl, segment_total.cl, group_scan.cl and scan_block.cl; load and store;
// Seam; REDUCE, and otherwise EXCLUSIVE.
//
// Offset `k` ends segment `k - 1`. A reduction reads the items once, and then mends the one segment
// of each chunk that began in an earlier one. A scan first totals the last segment of each chunk.

// Offsets out of order can make tiles overlap.
KERNEL check_path(path) {
  const ulong tile = get_global_id(0);
  if (tile < TILE_COUNT && path.splits[tile + 1] - path.splits[tile] > steps_of(path, tile)) {
    refuse_offsets(env);
    atomic_xchg((global uint *)&IS_BROKEN, 1);
  }
}

// Where in the tile its offset number `cut` points, and whether the segment before that is empty.
INLINE uint place_of_cut(Env *env, Tile tile, uint cut, bool *is_empty) {
  const ulong index = tile.first_cut + cut;
  const ulong previous = offset_at(env, max(index, 1ul) - 1), offset = offset_at(env, index);
  if (previous > offset || offset - tile.start > tile.count)
    refuse_offsets(env);
  *is_empty = previous == offset;
  return min(offset - tile.start, (ulong)tile.count);
}

INLINE Item item_at(Env *env, ulong index) {
  Item item;
  load(env, index, &item);
  return item;
}

#if CPU

INLINE Item fold_block(Env *env, Item earlier, ulong from, ulong to, bool writes) {
  if (!REDUCE && writes)
    return scan_block(env, earlier, from, to);
  Item own = item_at(env, from);
  for (ulong index = from + 1; index < to; index++)
    own = operator(env, own, item_at(env, index));
  return operator(env, earlier, own);
}

INLINE Total fold_range(Env *env, Total total, ulong start, ulong end, bool writes) {
  if (start < end && !(total.state & SOME)) {
    total = append(env, total, item_at(env, start));
    if (!REDUCE && writes)
      store(env, start, total.value);
    start++;
  }
  if (IN_BLOCKS && end - start >= CHAIN) {
    FOR_BLOCKS(from, to, start, end, LONG_BLOCK)
      total.value = fold_block(env, total.value, from, to, writes);
    return total;
  }
  Item value = total.value;
  for (ulong index = start; index < end; index++) {
    const Item next = operator(env, value, item_at(env, index));
    if (!REDUCE && writes)
      store(env, index, EXCLUSIVE ? value : next);
    value = next;
  }
  total.value = value;
  return total;
}

INLINE Total fold_tile(Env *env, Tile tile, Total carry, bool writes, global Seam *seam) {
  uint done = 0;
  for (uint cut = 0; cut < tile.cuts; cut++) {
    bool is_empty;
    const uint place = max(place_of_cut(env, tile, cut, &is_empty), done);
    carry = fold_range(env, carry, tile.start + done, tile.start + place, writes);
    if (REDUCE && !(carry.state & CUT))
      seam->opening = carry;
    else if (REDUCE && tile.first_cut + cut > 0)
      store(env, tile.first_cut + cut - 1, carry.value);
    carry = fresh_total(env);
    done = place;
  }
  return fold_range(env, carry, tile.start + done, tile.start + tile.count, writes);
}

#else

// Leaves the items in `staged`, and in `heads` a bit for each place where a segment starts, a word
// for each strip. A tile with an offset has fewer than SPAN items, so the place after them has one.
INLINE void stage_tile(Env *env, Tile tile, ulong len, local Item *staged, local uint *heads) {
  // Loading some of the next tile's items as well spares every load a check.
  const bool is_inner = len - tile.start >= SPAN && tile.count > 0;
  Item items[ITEMS];
  if (is_inner) {
    FOR_ITEMS(k)
    items[k] = item_at(env, tile.start + get_local_id(0) + k * GROUP);
  }
  NO_UNROLL for (uint cut = get_local_id(0); cut < tile.cuts; cut += GROUP) {
    bool is_empty;
    const uint place = place_of_cut(env, tile, cut, &is_empty);
    if (!is_empty || cut == 0)
      atomic_or(&heads[place / ITEMS], 1u << place % ITEMS);
  }
  if (is_inner) {
    FOR_ITEMS(k)
    STRIPED(staged, k) = items[k];
  } else {
    NO_UNROLL for (uint k = get_local_id(0); k < SPAN; k += GROUP) {
      staged[k] = k < tile.count ? item_at(env, tile.start + k) : ZERO_OF(Item);
    }
  }
}

// Goes on from `before` through a strip of `count` items, and gives the value at its end. A
// reduction replaces each head by the value that ends there, and a scan that writes replaces each
// item by its result.
INLINE Item fold_strip(Env *env, Total before, local Item *strip, uint count, uint heads,
                       bool writes) {
  const Total fresh = fresh_total(env);
  Item value = before.value;
  FOR_ITEMS(k) {
    const Item item = strip[k];
    const bool is_head = heads >> k & 1;
    if (REDUCE && is_head)
      strip[k] = value;
    const Item earlier = is_head ? fresh.value : value;
    const bool has_earlier = is_head ? fresh.state & SOME : k > 0 || before.state & SOME;
    value = k >= count ? earlier : has_earlier ? operator(env, earlier, item) : item;
    if (!REDUCE && writes)
      strip[k] = EXCLUSIVE ? earlier : value;
  }
  return value;
}

INLINE Total total_strip(Env *env, local Item *strip, uint count, uint heads) {
  const uint state =
      heads >> count & 1 ? fresh_total(env).state : (heads ? CUT : 0) | (count > 0 ? SOME : 0);
  const Total total = {fold_strip(env, ZERO_OF(Total), strip, count, heads, false), state};
  return total;
}

INLINE void store_results(Env *env, Tile tile, Total carry, local const Item *staged,
                          global Seam *seam) {
#if REDUCE
  NO_UNROLL for (uint cut = get_local_id(0); cut < tile.cuts; cut += GROUP) {
    bool is_empty;
    const uint place = place_of_cut(env, tile, cut, &is_empty);
    if (cut == 0 && !(carry.state & CUT)) {
      const Total opening = {staged[place], place > 0 ? SOME : carry.state};
      seam->opening = opening;
    } else if (tile.first_cut + cut > 0) {
      store(env, tile.first_cut + cut - 1, is_empty ? INITIAL : staged[place]);
    }
  }
#else
  FOR_ITEMS(k) {
    if (STRIPE(k) < tile.count)
      store(env, tile.start + get_local_id(0) + k * GROUP, STRIPED(staged, k));
  }
#endif
}

INLINE Total fold_tile(Env *env, Group group, local Item *staged, local uint *all_heads, Tile tile,
                       ulong len, Total carry, bool writes, global Seam *seam) {
  SYNC(); // The tile before has been stored, and the heads are clear.
  stage_tile(env, tile, len, staged, all_heads);
  SYNC();
  const uint heads = all_heads[group.thread];
  const uint count = min(sub_sat(tile.count, group.thread * ITEMS), (uint)ITEMS);
  all_heads[group.thread] = 0;
  local Item *strip = staged + group.thread * ITEMS;
  Total before;
  const Total total = scan_group(env, group, total_strip(env, strip, count, heads), GROUP, &before);
  before = group.thread > 0 ? combine(env, carry, before) : carry;
  if (REDUCE && heads) {
    // Only the segment that ends at the first head can have begun before the strip.
    const uint first = lowest_bit(heads);
    strip[first] = (first > 0 ? append(env, before, strip[first]) : before).value;
  } else if (!REDUCE && writes) {
    fold_strip(env, before, strip, count, heads, true);
  }
  SYNC();
  if (REDUCE || writes)
    store_results(env, tile, carry, staged, seam);
  return combine(env, carry, total);
}

#endif

// The chunks are of tiles. A scan that writes starts from the joined seams. Anything else
// leaves a seam for each chunk.
KERNEL fold_chunks(path, chunks, seams, writes) {
  OPEN_CHUNK(chunks);
  global Seam *seam = seams + get_group_id(0);
  Total carry = ZERO_OF(Total);
  ulong first = chunk_start;
#if !REDUCE
  if (chunk_start == 0)
    carry = fresh_total(env);
  else if (writes)
    carry = seam[-1].closing;
  const ulong cuts = path.splits[chunk_end];
  if (!writes && cuts > 0)
    first = clamp((offset_at(env, cuts - 1) + cuts - 1) / SPAN, chunk_start, chunk_end - 1);
#endif
  const ulong end = IS_BROKEN ? first : chunk_end;

#if CPU
  for (ulong number = first; number < end; number++)
    carry = fold_tile(env, tile_at(path, number), carry, writes, seam);
#else
  OPEN_GROUP;
  local Item staged[SPAN];
  local uint heads[GROUP];
  heads[group.thread] = 0;
  for (ulong number = first; number < end; number++) {
    const Tile tile = tile_at(path, number);
    carry = fold_tile(env, group, staged, heads, tile, path.len, carry, writes, seam);
  }
#endif
  if ((REDUCE || !writes) && get_local_id(0) == 0)
    seam->closing = carry;
}

// One work-group scans the closing totals of the chunks. A reduction then stores the segments
// that span chunks, and a scan keeps the totals.
KERNEL join_seams(path, chunks, seams) {
  OPEN_GROUP;
  DEAL_TOTALS(chunks.count, k, seams[k].closing);
  Total total = group.thread > 0 ? before : ZERO_OF(Total);
  for (uint k = first; k < last; k++) {
    const Total closing = seams[k].closing;
#if REDUCE
    const ulong cut = path.splits[k * chunks.size];
    if (closing.state & CUT && cut > 0 && cut < path.offset_count)
      store(env, cut - 1, combine(env, total, seams[k].opening).value);
#endif
    total = combine(env, total, closing);
    if (!REDUCE)
      seams[k].closing = total;
  }
}
