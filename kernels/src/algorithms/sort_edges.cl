// How a merge sort cuts its items into tiles, and what it does about segments that span several.
//
// Expects: merge_tile.cl; Edge and Tiling; SEGMENTED, and if so offsets.cl and SLACK, which is less
// than SPAN / 2.
//
// Edges lie STEP apart, but one moves back to the start of a segment that is at most SLACK before
// it, so short segments lie within one tile. The edges that a longer one crosses cut it into
// pieces. Once the tiles are sorted, each pass merges runs of twice as many pieces as the pass
// before.

#define STEP (SPAN - SLACK)

INLINE Index first_edge_in(Index start) { return (start + SLACK) / STEP + 1; }

INLINE uint passes_for(Index start, Index end) {
  const Index first = first_edge_in(start), last = (end - 1) / STEP;
  return last < first ? 0 : 64 - clz((ulong)(last - first + 1));
}

// Where piece number `piece` of the edge's segment starts.
INLINE Index piece_start(Edge edge, ulong piece) {
  return piece == 0 ? edge.start
                    : min((first_edge_in(edge.start) + piece - 1) * STEP, (ulong)edge.end);
}

#if SEGMENTED

#define EDGE(number) tiling.edges[number]
#define SORTED_START ((Index)offset_at(env, 0))
#define SORTED_END ((Index)offset_at(env, tiling.offset_count - 1))
// The heads among 32 items from `index` on.
#define HEADS_FROM(index)                                                                          \
  (uint)(upsample(tiling.heads[(index) / 32 + 1], tiling.heads[(index) / 32]) >> (index) % 32)

// Checks the offsets and marks `heads`, which start as zeros, as do `findings`. Those get the most
// passes that a segment takes, and the number of segments of at least `longest` items, which are
// listed in `left_over`.
KERNEL survey_segments(tiling, longest, findings, left_over) {
  const ulong first = get_group_id(0) * (ulong)SPAN, last = min(first + SPAN, tiling.offset_count);
  for (ulong k = first + get_local_id(0); k < last; k += GROUP) {
    const ulong start = offset_at(env, max(k, 1ul) - 1), end = offset_at(env, k);
    if (start > end || end > tiling.len) {
      refuse_offsets(env);
    } else if (start < end) {
      atomic_or(&tiling.heads[start / 32], 1u << start % 32);
      if (end - start >= longest) {
        const uint place = atomic_inc(&findings[1]);
        if (place < tiling.len / longest) {
          left_over[2 * place] = start;
          left_over[2 * place + 1] = end;
        }
      } else if (passes_for(start, end) > 0) {
        atomic_max(&findings[0], passes_for(start, end));
      }
    }
  }
}

// The edges mean nothing unless the survey passes. The count holds both of its findings.
KERNEL place_edges(tiling, longest, findings, outcome) {
  const ulong number = get_global_id(0), position = min(number * STEP, tiling.len);
  if (number > DIVIDE_UP(tiling.len, STEP))
    return;
  if (number == 0)
    report_count(env, outcome, (ulong)findings[1] << 8 | findings[0]);
  Edge edge = {position, position, position, 0};
  const ulong next = first_offset_above(env, 0, tiling.offset_count, position);
  if (next > 0 && next < tiling.offset_count) {
    const ulong start = offset_at(env, next - 1), end = offset_at(env, next);
    edge.start = start;
    edge.end = position - start > SLACK ? end : start;
    edge.position = position - start > SLACK ? position : start;
    edge.passes = position - start > SLACK && end - start < longest ? passes_for(start, end) : 0;
  }
  tiling.edges[number] = edge;
}

#else

#define EDGE(number) edge_of_whole(tiling.len, number)
#define SORTED_START ((Index)0)
#define SORTED_END ((Index)tiling.len)
#define HEADS_FROM(index) 0u

INLINE Edge edge_of_whole(ulong len, ulong number) {
  const Index position = min(number * STEP, len);
  const Edge inner = {position, 0, len, passes_for(0, len)};
  const Edge outer = {position, position, position, 0};
  return position > 0 && position < len ? inner : outer;
}

#endif

// The pass numbered `pass` has a job for each piece. Without segments a piece is a tile. With them
// each inner edge has two jobs: for a first piece that ends there, and for the piece that starts
// there. An idle job has no items.
INLINE Piece piece_of_pass(Tiling tiling, uint pass, ulong job) {
  const ulong number = SEGMENTED ? job / 2 + 1 : max(job, 1ul);
  const bool is_first = SEGMENTED ? job % 2 == 0 : job == 0;
  const Edge edge = EDGE(number);
  const ulong edges_before = number - first_edge_in(edge.start);
  if (pass >= edge.passes || (is_first && edges_before > 0))
    return ZERO_OF(Piece);
  const ulong piece = is_first ? 0 : edges_before + 1;
  const ulong run = 1ul << pass, pair_piece = piece & ~(2 * run - 1);
  const Index middle = piece_start(edge, pair_piece + run), out = piece_start(edge, piece);
  const Ranges pair = {piece_start(edge, pair_piece), middle, middle,
                       piece_start(edge, pair_piece + 2 * run)};
  // The last pass ends in the sequence.
  const Piece found = {pair, out - pair.left, out, piece_start(edge, piece + 1) - out,
                       (edge.passes - pass) % 2};
  return found;
}

KERNEL plan_pass(tiling, pass, job_count, jobs, spare) {
  const ulong job = get_global_id(0);
  if (job >= (DEVICE_LENGTH ? DIVIDE_UP(tiling.len, SPAN) : job_count))
    return;
  const Piece piece = piece_of_pass(tiling, pass, job);
  // An edge's two jobs lie between those of later pieces.
  const bool skips = SEGMENTED && job / 2 + 1 > first_edge_in(EDGE(job / 2 + 1).start);
  plan_job(env, piece, spare, jobs + job, jobs + job - min(job, skips ? 2ul : 1ul));
}

// Both `plan_pass` and `merge_tiles`.
KERNEL pass_unplanned(tiling, pass, spare) {
  local Item staged[STAGED_ITEMS];
  local uint tallies[2];
  FOR_TURNS(job, DIVIDE_UP(tiling.len, SPAN)) {
    run_job(env, find_job(env, piece_of_pass(tiling, pass, job), spare, tallies), spare, staged);
  }
}
