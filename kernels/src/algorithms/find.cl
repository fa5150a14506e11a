// The first kept item of a sequence. A work-group gives up once an earlier one has found something.
//
// Expects: tile.cl; FirstHit, an optional pair of a position and an Item; Output, Answer, an
// optional Output, and `Answer finish(env, FirstHit)`.
//
// A chunk's rank is the number of chunks from it to the end. `hits[0]` starts as 0, and rises to
// the rank of the first chunk with a hit. `hits[rank]` is the place of that hit in its chunk.

#define NOWHERE UINT_MAX

// The place of the tile's first kept item that this work-item holds.
INLINE uint first_kept(const HeldItems *held, uint thread) {
  uint first = NOWHERE;
  FOR_RUNS(r) {
    const uint kept = held->kept[r];
    if (kept != 0)
      first = min(first, RUN_START(r, thread) + 31 - clz(kept & -kept));
  }
  return first;
}

#if CPU

// Items between looks at `hits`. They are tested without a branch, so that they vectorise.
#define STRETCH 1024

INLINE uint search_stretch(Env *env, ulong start, uint count) {
  Item item;
  uint any = 0;
  IN_VECTORS(Item) for (uint place = 0; place < count; place++) {
    any |= load(env, start + place, &item);
  }
  for (uint place = 0; any && place < count; place++) {
    if (load(env, start + place, &item))
      return place;
  }
  return NOWHERE;
}

#endif

KERNEL search_chunks(chunks, hits) {
  OPEN_CHUNK(chunks);
  const uint rank = chunks.count - get_group_id(0), thread = get_local_id(0);
  uint hit = NOWHERE;
#if CPU
  for (ulong start = chunk_start; start < chunk_end && hit == NOWHERE; start += STRETCH) {
    if (atomic_max(hits, 0u) > rank)
      return;
    hit = search_stretch(env, start, min(chunk_end - start, (ulong)STRETCH));
    hit += hit == NOWHERE ? 0 : start - chunk_start;
  }
#else
  local uint first, leader;
  if (thread == 0) {
    first = NOWHERE;
    leader = atomic_max(hits, 0u);
  }
  SYNC();
  ulong end = leader < rank ? chunk_end : 0;
  FOR_TILES(chunk_start, end, thread) {
    const uint place = first_kept(&held, thread);
    SYNC(); // All have read what the last round left.
    if (place != NOWHERE)
      atomic_min(&first, (uint)(start - chunk_start) + place);
    if (thread == 0 && start + TILE < chunk_end)
      leader = atomic_max(hits, 0u);
    SYNC();
    hit = first;
    end = hit == NOWHERE && leader < rank ? chunk_end : 0;
  }
#endif
  if (thread == 0 && hit != NOWHERE) {
    hits[rank] = hit;
    atomic_max(hits, rank);
  }
}

// One work-group. The outcome's count says whether there is a result.
KERNEL conclude(chunks, hits, outcome) {
  if (get_local_id(0) > 0)
    return;
  FirstHit hit = ZERO_OF(FirstHit);
  hit.is_some = hits[0] > 0;
  if (hit.is_some) {
    hit.value.f0 = (chunks.count - hits[0]) * chunks.size + hits[hits[0]];
    load(env, hit.value.f0, &hit.value.f1);
  }
  const Answer answer = finish(env, hit);
  if (answer.is_some)
    RESULT(Output) = answer.value;
  report_result(env, outcome, answer.is_some);
}
