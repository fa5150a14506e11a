// Reduces or scans each segment where no group looks back. A work-group goes through a chunk with a
// running total.
//
// Expects: segment_tile.cl and scan_block.cl; Seam.
//
// A reduction reads the items once, and then mends the one segment of each chunk that began in an
// earlier one. A scan first totals the last segment of each chunk.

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

// Goes on from `carry` through the cuts from number `cut` on, and checks them.
INLINE Total fold_cuts(Env *env, Segmented all, ulong start, ulong end, ulong cut, Total carry,
                       bool writes, ulong joined, global Total *part) {
  const ulong end_cut =
      end == all.len ? all.offset_count : first_offset_above(env, 0, all.offset_count, end);
  for (ulong previous = start_before(env, cut); cut < end_cut; cut++) {
    const ulong offset = offset_at(env, cut), stop = clamp(offset, start, end);
    if (previous > offset || offset != stop)
      refuse_offsets(env);
    carry = fold_range(env, carry, start, stop, writes);
    if (REDUCE && cut > 0 && cut == joined)
      *part = carry;
    else if (REDUCE && cut > 0)
      store(env, cut - 1, carry.value);
    carry = fresh_total(env);
    previous = offset;
    start = stop;
  }
  return fold_range(env, carry, start, end, writes);
}

#endif

// A scan that writes starts from the joined seams. Anything else leaves a seam for each chunk.
// Groups past the last chunk check the offsets.
KERNEL fold_chunks(all, chunks, seams, writes) {
  OPEN_CHUNK(chunks);
#if !CPU
  if (get_group_id(0) >= chunks.count) {
    check_part(env, all, get_group_id(0) - chunks.count);
    return;
  }
#endif
  global Seam *seam = seams + get_group_id(0);
  const bool leaves_seam = REDUCE || !writes;
  ulong from = chunk_start;
  if (!REDUCE && !writes) {
    const ulong last =
        start_before(env, first_offset_above(env, 0, all.offset_count, chunk_end - 1));
    from = clamp(last / TILE * TILE, chunk_start, chunk_end - 1);
  }
  const ulong cut = first_offset_above(env, 0, all.offset_count, from);
  const bool is_open = start_before(env, cut) < from;
  const ulong joined = REDUCE && is_open && cut < all.offset_count ? cut : 0;
  if (leaves_seam && get_local_id(0) == 0) {
    seam->opening = ZERO_OF(Total);
    seam->cut = joined;
  }
  Total carry = is_open && !leaves_seam ? seam[-1].closing : ZERO_OF(Total);

#if CPU
  carry = fold_cuts(env, all, from, chunk_end, from > 0 ? cut : 0,
                    is_open ? carry : fresh_total(env), writes, joined, &seam->opening);
#else
  OPEN_GROUP;
  local TileStorage storage;
  for (ulong start = from; start < chunk_end; start += TILE) {
    HeldItems held;
    Total before;
    const Tile tile = open_tile(env, group, all, start, &storage, &held);
    const Total total = reduce_tile(env, group, &held, tile.count, storage.runs, &before);
#if REDUCE
    reduce_cuts(env, group, tile, &storage, before, carry, joined);
    if (get_local_id(0) == 0 && storage.open_part.state)
      seam->opening = storage.open_part;
#else
    if (writes)
      scan_heads(env, group, tile, &held, &storage, before, carry);
#endif
    carry = combine(env, carry, total);
  }
#endif
  if (leaves_seam && get_local_id(0) == 0)
    seam->closing = carry;
}

// One work-group scans the closing totals of the chunks. A reduction then stores the segments
// that span chunks, and a scan keeps the totals.
KERNEL join_seams(chunks, seams) {
  OPEN_GROUP;
  DEAL_TOTALS(chunks.count, k, seams[k].closing);
  Total total = group.thread > 0 ? before : ZERO_OF(Total);
  for (uint k = first; k < last; k++) {
    const Seam seam = seams[k];
    if (REDUCE && seam.cut > 0 && seam.opening.state)
      store(env, seam.cut - 1, combine(env, total, seam.opening).value);
    total = combine(env, total, seam.closing);
    if (!REDUCE)
      seams[k].closing = total;
  }
}
