// Totals in two steps, neither of which needs anything of another work-group. The first leaves a
// *region* of rows for each chunk, cut by their hashes into a *piece* for each *part*. The second
// puts all the pieces of a part through a table.
//
// Expects: both kinds of table, tile.cl, and group_scan.cl for sums of `uint`; Parts, with no more
// than MOST_PARTS, which is at most GROUP; DESCRIBED and WALKED_RUNS; the places TAKEN and
// PART_SIZES in the tally; SPLITS, if the regions hold the items themselves, and not the groups of
// each chunk; Row, the type of either, and RowWord.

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
#define OPEN_TABLE(list, is_first)                                                                 \
  local TableStorage table_storage;                                                                \
  Table table = {&table_storage, list, seed, limit, is_first, NONE_SPILLED}

// The start of a region that found no room.
#define FAILED UINT_MAX

#define FOR_GROUPS(pair)                                                                           \
  for (uint place = get_local_id(0); place < PLACES; place += GROUP)                               \
    if (group_at(env, &table, place, &pair))

INLINE uint part_of(Env *env, Parts parts, Key key, ulong seed) {
  return mul_hi(hash_of(env, key, seed), parts.count);
}

// Turns the number of rows of each part into their start in the region, and gives their sum. The
// whole group calls it.
INLINE uint cut_region(Env *env, Group group, Parts parts, List list, uint region, uint regions,
                       local uint *counts) {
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
  return all;
}

// It spills nothing: a chunk with more than `limit` groups fails. It also clears the tally.
KERNEL hash_chunks(chunks, seed, limit, parts, list) {
  OPEN_GROUP;
  list.room = 0;
  OPEN_TABLE(list, true);
  local uint counts[MOST_PARTS], is_stuck;
  OPEN_CHUNK(chunks);
  clear_table(&table);
  if (group.thread < parts.count)
    counts[group.thread] = 0;
  if (group.thread == 0)
    is_stuck = false;
  if (get_global_id(0) == 0)
    list.tally[LISTED] = list.tally[REPEATS] = 0;
  SYNC();
  FOR_TILES(chunk_start, chunk_end, get_local_id(0)) {
#if CLKIT_PTX && !ATOMIC
    // Rounds keep the work-items in step, so none of them loads while others work.
    if (start + TILE < chunk_end)
      load_ahead(env, start + TILE, tile_count(start + TILE, chunk_end));
#endif
    FOR_RUNS(r) {
      Key keys[RUN];
      Value values[RUN];
      FOR_RUN(j) {
        keys[j] = KEY_OF(held.items[r][j]);
        values[j] = VALUE_OF(held.items[r][j]);
      }
      add_run(env, &table, keys, values, held.kept[r]);
    }
    if (vote(&table, table.spills == STUCK || peek32(&table_storage.used) > limit))
      break;
  }
  if (table.spills == STUCK)
    atomic_xchg(&is_stuck, true);
  settle_table(env, &table);
  SYNC();

  const uint region = get_group_id(0);
  const bool fits = !is_stuck && table_storage.used <= limit;
  if (group.thread == 0)
    parts.starts[region] = fits ? region * limit : FAILED;
  RowBits bits = {};
  if (fits)
    FOR_GROUPS(bits.row)
      atomic_inc(counts + part_of(env, parts, bits.row.f0, seed));
  SYNC();
  cut_region(env, group, parts, list, region, chunks.count, counts);
  SYNC();
  if (fits)
    FOR_GROUPS(bits.row) {
      const ulong row =
          region * limit + atomic_inc(counts + part_of(env, parts, bits.row.f0, seed));
      FOR_ROW_WORDS(k)
        parts.rows[row * ROW_WORDS + k] = bits.words[k];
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
    const uint all = cut_region(env, group, parts, list, tile, chunks.count, counts);
    if (group.thread == 0) {
      const uint taken = atomic_add(list.tally + TAKEN, all);
      parts.starts[tile] = region_start = taken + all <= parts.room ? taken : FAILED;
    }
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
    const uint words = region_start != FAILED ? all * ROW_WORDS : 0;
    UNROLL_PARTLY for (uint word = get_local_id(0); word < words; word += GROUP) {
      parts.rows[(ulong)region_start * ROW_WORDS + word] = staged[word];
    }
  }
}

// So many neighbouring work-items go through pieces together.
#define TEAM (GROUP < 32 ? GROUP : 32)

// A work-item's way through its team's share of some pieces.
typedef struct {
  local const uint2 *pieces; // The first row of each, and the one past its last.
  uint next, count;
  uint row, end;
} Walk;

// Whether `row` is there. What it is past the end of one piece, it goes into the next.
INLINE bool settle_walk(Walk *walk) {
  NO_UNROLL for (; walk->row >= walk->end && walk->next < walk->count; walk->next += GROUP / TEAM) {
    const uint2 piece = walk->pieces[walk->next];
    walk->row += piece.x - walk->end;
    walk->end = piece.y;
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
        if (settle_walk(&walk)) {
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
KERNEL hash_parts(chunks, seed, limit, parts, list) {
  OPEN_GROUP;
  OPEN_TABLE(list, false);
  local uint2 pieces[DESCRIBED];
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
    const uint thread = get_local_id(0), regions = chunks.count, step = task_slices;
    for (uint first = task_slice; first < regions; first += DESCRIBED * step) {
      const uint count = min(DIVIDE_UP(regions - first, step), DESCRIBED);
      for (uint k = thread; k < count; k += GROUP) {
        const uint region = first + k * step, start = parts.starts[region];
        const uint piece = parts.pieces[(ulong)task_part * regions + region];
        pieces[k] = start == FAILED ? 0 : start + (uint2)(piece & 0xffff, piece >> 16);
        if (start == FAILED && task_part == 0)
          give_up(list);
      }
      SYNC();
      const Walk walk = {pieces, thread / TEAM, count, thread % TEAM, 0};
      total_pieces(env, &table, parts, walk);
      SYNC();
    }
    if (thread == 0)
      next_listed = lengthen(list, table_storage.used);
    SYNC();
    Pair pair;
    FOR_GROUPS(pair)
      put_in_list(list, atomic_inc(&next_listed), pair.f0, pair.f1);
    SYNC();
  }
  if (table.spills == SOME_SPILLED || (get_global_id(0) == 0 && tasks > parts.count))
    note_repeats(list);
}
