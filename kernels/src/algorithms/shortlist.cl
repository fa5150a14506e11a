// Narrows the search for the smallest items of a sequence to a few of its blocks.
//
// Expects: tile.cl, where Item is an unsigned integer; Position, the host's `usize`.
//
// A block is `parts` times PART neighbouring items. `parts` divides GROUP unless the strategy is
// CPU, and a chunk is made of whole blocks.

#define PART (RUNS * RUN)
#define LARGEST ((Item)-1)

KERNEL find_minima(chunks, parts, minima) {
  OPEN_CHUNK(chunks);
#if CPU
  for (ulong start = chunk_start; start < chunk_end; start += parts) {
    Item least = LARGEST;
    for (ulong index = start; index < min(start + parts, chunk_end); index++) {
      Item item;
      load(env, index, &item);
      least = min(least, item);
    }
    minima[start / parts] = least;
  }
#else
  local Item of_runs[GROUP * RUNS], of_parts[GROUP];
  const uint thread = get_local_id(0), part_bits = 31 - clz(parts);
  FOR_TILES(chunk_start, chunk_end, thread) {
    FOR_RUNS(r) {
      Item least = LARGEST;
      FOR_RUN(j)
        least = min(least, HAS_BIT(held.kept[r], j) ? held.items[r][j] : LARGEST);
      of_runs[r * GROUP + thread] = least;
    }
    SYNC();
    Item least = LARGEST;
    FOR_RUNS(r)
      least = min(least, of_runs[thread * RUNS + r]);
    of_parts[thread] = least;
    SYNC(); // The next tile's first barrier keeps `of_parts` until it has been read.
    if (thread * parts * PART < count) {
      least = LARGEST;
      UNROLL_PARTLY for (uint part = 0; part < parts; part++) {
        least = min(least, of_parts[thread * parts + ((thread + part) & (parts - 1))]);
      }
      minima[(start / PART >> part_bits) + thread] = least;
    }
  }
#endif
}

// The position in the sequence of an item of the shortlist, which is `blocks` end to end.
INLINE ulong origin(ulong index, uint block, global const Position *blocks) {
  return (ulong)blocks[index / block] * block + index % block;
}

// Copies out the items of `blocks`. What the last block lacks is LARGEST.
KERNEL copy_blocks(chunks, block, blocks, len, shortlist) {
  OPEN_CHUNK(chunks);
  _Pragma("unroll 4") for (ulong index = chunk_start + get_local_id(0); index < chunk_end;
                           index += GROUP) {
    const ulong position = origin(index, block, blocks);
    Item item = LARGEST;
    if (position < len)
      load(env, position, &item);
    shortlist[index] = item;
  }
}

// Fills one column of pairs: `positions` with their own numbers, or else `items` with the
// positions.
KERNEL pair_up(chunks, items, positions, numbers) {
  OPEN_CHUNK(chunks);
  for (ulong index = chunk_start + get_local_id(0); index < chunk_end; index += GROUP) {
    if (numbers)
      positions[index] = index;
    else
      items[index] = positions[index];
  }
}

// Turns positions in the shortlist into positions in the sequence.
KERNEL trace_back(chunks, block, blocks, positions) {
  OPEN_CHUNK(chunks);
  for (ulong index = chunk_start + get_local_id(0); index < chunk_end; index += GROUP)
    positions[index] = origin(positions[index], block, blocks);
}
