// Totals in two steps, neither of which needs anything of another work-group. The first leaves a
// *region* of rows for each chunk, cut by their hashes into a *piece* for each *part*. The second
// puts all the pieces of a part through a table.
//
// Expects: both kinds of table, tile.cl, and group_scan.cl for sums of `uint`; Parts, with no more
// than MOST_PARTS, which is at most GROUP; WALKED_RUNS; the places TAKEN and PART_SIZES in the tally; SPLITS, if the regions hold the
// items themselves, and not the groups of each chunk; Row, the type of either, and RowWord.

#if SPLITS
#define ROW_KEY KEY_OF
#define ROW_VALUE VALUE_OF
#else
#define ROW_KEY(row) (row).f0
#define ROW_VALUE(row) (row).f1
#endif

#define ROW_WORDS (sizeof(Row) / sizeof(RowWord))
#define FOR_ROW_WORDS(k) UNROLL for (uint k = 0; k < ROW_WORDS; k++)

typedef union {
  Row row;
  RowWord words[ROW_WORDS];
} RowBits;

// Declares `table`, in the outermost scope of a kernel.
#define OPEN_TABLE(limit)                                                                          \
  local TableStorage table_storage;                                                                \
  Table table = {&table_storage, list, seed, limit, NONE_SPILLED}

#define FOR_GROUPS(pair)                                                                           \
  for (uint place = get_local_id(0); place < PLACES; place += GROUP)                               \
    if (group_at(env, &table, place, &pair))

INLINE uint part_of(Env *env, Parts parts, Key key, ulong seed) {
  return mul_hi(hash_of(env, key, seed), parts.count);
}

// Turns the number of rows of each part into their start, and takes room for the region. It gives
// the number of all rows, and after a barrier `*start` is their place, or UINT_MAX without room. The
// whole group calls it.
INLINE uint open_region(Env *env, Group group, Parts parts, List list, uint region, uint regions,
                        local uint *counts, local uint *start) {
  const uint part = group.thread, count = part < parts.count ? counts[part] : 0;
  uint before;
  const uint all = scan_group(env, group, count, GROUP, &before);
  before = part > 0 ? before : 0;
  if (part < parts.count) {
    counts[part] = before;
    parts.pieces[(ulong)part * regions + region] = (before + count) << 16 | before;
    if (SPLITS)
      atomic_add(list.tally + PART_SIZES + part, count);
  }
  if (part == 0) {
    const uint taken = atomic_add(list.tally + TAKEN, all);
    parts.starts[region] = *start = taken + all <= parts.room ? taken : UINT_MAX;
  }
  return all;
}

KERNEL total_chunks(chunks, seed, limit, parts, list) {
  OPEN_GROUP;
  OPEN_TABLE(limit);
  local uint counts[MOST_PARTS], region_start;
  OPEN_CHUNK(chunks);
  clear_table(&table);
  if (group.thread < parts.count)
    counts[group.thread] = 0;
  SYNC();
  FOR_TILES(chunk_start, chunk_end, get_local_id(0)) {
    if (CLKIT_PTX && start + TILE < chunk_end)
      load_ahead(env, start + TILE, tile_count(start + TILE, chunk_end));
    FOR_RUNS(r) {
      Key keys[RUN];
      Value values[RUN];
      FOR_RUN(j) {
        keys[j] = KEY_OF(held.items[r][j]);
        values[j] = VALUE_OF(held.items[r][j]);
      }
      add_run(env, &table, keys, values, held.kept[r]);
    }
    if (vote(&table, table.spills == STUCK))
      break;
  }
  if (table.spills == SOME_SPILLED)
    note_repeats(list);
  SYNC();

  RowBits bits = {};
  FOR_GROUPS(bits.row)
    atomic_inc(counts + part_of(env, parts, bits.row.f0, seed));
  SYNC();
  open_region(env, group, parts, list, get_group_id(0), chunks.count, counts, &region_start);
  SYNC();
  FOR_GROUPS(bits.row) {
    const ulong row = atomic_inc(counts + part_of(env, parts, bits.row.f0, seed));
    FOR_ROW_WORDS(k)
      if (region_start != UINT_MAX)
        parts.rows[(region_start + row) * ROW_WORDS + k] = bits.words[k];
  }
}

// A chunk is a tile.
KERNEL split_tiles(chunks, seed, parts, list) {
  OPEN_GROUP;
  local RowWord staged[TILE * ROW_WORDS];
  local uint counts[MOST_PARTS], region_start;
  FOR_TURNS(tile, chunks.count) {
    HeldItems held;
    load_tile(env, (ulong)tile * TILE, chunks.len, get_local_id(0), &held);
    if (group.thread < parts.count)
      counts[group.thread] = 0;
    SYNC();
    uint ranks[RUNS][RUN];
    FOR_RUNS(r)
      FOR_RUN(j) {
        const uint part = part_of(env, parts, KEY_OF(held.items[r][j]), seed);
        ranks[r][j] = HAS_BIT(held.kept[r], j) ? atomic_inc(counts + part) << 16 | part : 0;
      }
    SYNC();
    const uint all = open_region(env, group, parts, list, tile, chunks.count, counts, &region_start);
    SYNC();
    FOR_RUNS(r)
      FOR_RUN(j) {
        RowBits bits = {};
        bits.row = held.items[r][j];
        const uint row = counts[ranks[r][j] & 0xffff] + (ranks[r][j] >> 16);
        FOR_ROW_WORDS(k)
          if (HAS_BIT(held.kept[r], j))
            staged[row * ROW_WORDS + k] = bits.words[k];
      }
    SYNC();
    const uint words = region_start != UINT_MAX ? all * ROW_WORDS : 0;
    UNROLL_PARTLY for (uint word = get_local_id(0); word < words; word += GROUP) {
      parts.rows[(ulong)region_start * ROW_WORDS + word] = staged[word];
    }
  }
}

// So many neighbouring work-items go through pieces together.
#define TEAM (GROUP < 32 ? GROUP : 32)

// A work-item's way through the pieces of every `step`th region.
typedef struct {
  global const uint *pieces;
  uint region, step, regions;
  uint row, end;
} Walk;

// Whether `row` is there. What it is past the end of one piece, it goes into the next.
INLINE bool settle_walk(Walk *walk, Parts parts) {
  for (; walk->row >= walk->end && walk->region < walk->regions; walk->region += walk->step) {
    const uint piece = walk->pieces[walk->region], start = parts.starts[walk->region];
    if (start != UINT_MAX) {
      walk->row += start + (piece & 0xffff) - walk->end;
      walk->end = start + (piece >> 16);
    }
  }
  return walk->row < walk->end;
}

INLINE void total_pieces(Env *env, Table *table, Parts parts, Walk walk) {
  for (bool goes_on = true; goes_on;) {
    Key keys[WALKED_RUNS][RUN];
    Value values[WALKED_RUNS][RUN];
    uint kept[WALKED_RUNS] = {0};
    UNROLL for (uint r = 0; r < WALKED_RUNS; r++) {
      FOR_RUN(j) {
        RowBits bits = {};
        if (settle_walk(&walk, parts)) {
          FOR_ROW_WORDS(k)
            bits.words[k] = parts.rows[(ulong)walk.row * ROW_WORDS + k];
          kept[r] |= 1u << j;
          walk.row += TEAM;
        }
        keys[r][j] = ROW_KEY(bits.row);
        values[r][j] = ROW_VALUE(bits.row);
      }
    }
    UNROLL for (uint r = 0; r < WALKED_RUNS; r++) {
      add_run(env, table, keys[r], values[r], kept[r]);
    }
    goes_on = vote(table, HAS_BIT(kept[WALKED_RUNS - 1], RUN - 1) && table->spills != STUCK);
  }
}

// A part that is larger than most is cut into slices, each of which is a task for a group.
KERNEL total_parts(chunks, seed, limit, parts, list) {
  OPEN_GROUP;
  OPEN_TABLE(limit);
  local uint task_part, task_slice, task_slices, next_listed;
  uint slices = group.thread < parts.count, first_task = group.thread, tasks = parts.count;
#if SPLITS
  const uint share = list.tally[TAKEN] / parts.count + 1;
  if (slices)
    slices = max((list.tally[PART_SIZES + group.thread] + share / 2) / share, 1u);
  tasks = scan_group(env, group, slices, GROUP, &first_task);
  first_task = group.thread > 0 ? first_task : 0;
#endif
  for (uint task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
    if (task - first_task < slices) {
      task_part = group.thread;
      task_slice = task - first_task;
      task_slices = slices;
    }
    clear_table(&table);
    SYNC();
    const uint thread = get_local_id(0), first = task_slice + thread / TEAM * task_slices;
    const Walk walk = {parts.pieces + task_part * chunks.count, first, GROUP / TEAM * task_slices,
                       chunks.count, thread % TEAM, 0};
    total_pieces(env, &table, parts, walk);
    SYNC();
    if (thread == 0)
      next_listed = lengthen(list, table_storage.used);
    SYNC();
    Pair pair;
    FOR_GROUPS(pair)
      put_in_list(list, atomic_inc(&next_listed), pair.f0, pair.f1);
    SYNC();
  }
  if (table.spills == SOME_SPILLED || get_global_id(0) == 0 && tasks > parts.count)
    note_repeats(list);
  if (get_global_id(0) == 0 && list.tally[TAKEN] > parts.room)
    lengthen(list, list.room + 1);
}
