// The first kept item of a sequence. A work-group gives up once an earlier one has found something.
//
// Expects: tile.cl; Hit, an optional pair of a position and an Item; Output, Answer, an optional
// Output, and `Answer finish(env, Hit)`.
//
// A chunk's rank is the number of chunks from it to the end. `board[0]` starts as 0, and rises to
// the rank of the first chunk with a hit. `board[rank]` is the place of that hit in its chunk.

#define NOWHERE UINT_MAX

// The place of the tile's first kept item that this work-item holds.
INLINE uint first_kept(const Share *share, uint thread) {
  uint first = NOWHERE;
  FOR_RUNS(r) {
    const uint kept = share->kept[r];
    if (kept != 0)
      first = min(first, RUN_START(r, thread) + 31 - clz(kept & -kept));
  }
  return first;
}

#if CPU

// Items between looks at the board. They are tested without a branch, so that they vectorise.
#define STRETCH 1024

INLINE uint search_stretch(Env *env, ulong start, uint count) {
  Item item;
  uint hits = 0;
  for (uint place = 0; place < count; place++)
    hits |= load(env, start + place, &item);
  for (uint place = 0; hits && place < count; place++) {
    if (load(env, start + place, &item))
      return place;
  }
  return NOWHERE;
}

#endif

KERNEL search_chunks(ENV_PARAMETERS, ulong len, ulong chunk, global uint *board) {
  OPEN_ENV;
  OPEN_CHUNK(len, chunk);
  const uint rank = get_num_groups(0) - get_group_id(0), thread = get_local_id(0);
  uint hit = NOWHERE;
#if CPU
  for (ulong start = chunk_start; start < chunk_end && hit == NOWHERE; start += STRETCH) {
    if (atomic_max(board, 0u) > rank)
      return;
    hit = search_stretch(env, start, min(chunk_end - start, (ulong)STRETCH));
    hit += hit == NOWHERE ? 0 : start - chunk_start;
  }
#else
  local uint first, leader;
  if (thread == 0) {
    first = NOWHERE;
    leader = atomic_max(board, 0u);
  }
  SYNC();
  bool searching = leader < rank;
  for (ulong start = chunk_start; start < chunk_end && searching; start += TILE) {
    Share share;
    load_tile(env, start, tile_count(start, chunk_end), thread, &share);
    const uint place = first_kept(&share, thread);
    SYNC(); // All have read what the last round left.
    if (place != NOWHERE)
      atomic_min(&first, (uint)(start - chunk_start) + place);
    if (thread == 0 && start + TILE < chunk_end)
      leader = atomic_max(board, 0u);
    SYNC();
    hit = first;
    searching = hit == NOWHERE && leader < rank;
  }
#endif
  if (thread == 0 && hit != NOWHERE) {
    board[rank] = hit;
    atomic_max(board, rank);
  }
}

// One work-group. The report's count says whether there is a result.
KERNEL conclude(ENV_PARAMETERS, uint chunks, ulong chunk, global const uint *board,
                RESULT_PARAMETERS) {
  OPEN_ENV;
  if (get_local_id(0) > 0)
    return;
  Hit hit = ZERO_OF(Hit);
  hit.is_some = board[0] > 0;
  if (hit.is_some) {
    hit.value.f0 = (chunks - board[0]) * chunk + board[board[0]];
    load(env, hit.value.f0, &hit.value.f1);
  }
  const Answer answer = finish(env, hit);
  env->report->count = answer.is_some;
  if (answer.is_some)
    RESULT(Output) = answer.value;
}
