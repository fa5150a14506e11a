// Sets of lanes: those that exist, those that reach a call, and those that count in it.
//
// Expects: core.

CLKIT_INLINE clkit_lanes clkit_lanes_below(uint lane) {
  return lane >= 8 * sizeof(clkit_lanes) ? ~(clkit_lanes)0 : ((clkit_lanes)1 << lane) - 1;
}

// Both give -1 for the empty set.
CLKIT_INLINE int clkit_highest_lane(clkit_lanes lanes) {
  return 8 * (int)sizeof(clkit_lanes) - 1 - (int)clz(lanes);
}
CLKIT_INLINE int clkit_lowest_lane(clkit_lanes lanes) { return clkit_highest_lane(lanes & -lanes); }

CLKIT_INLINE clkit_lanes clkit_all_lanes(clkit_sub_group sg) { return clkit_lanes_below(sg.size); }

// The lanes that reach this call. Where that cannot be asked, all of them must.
CLKIT_INLINE clkit_lanes clkit_calling_lanes(clkit_sub_group sg) {
#if CLKIT_PTX
  if (!sg.flagged) {
    uint lanes;
    __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
  }
#elif defined(CLKIT_NATIVE_BALLOT)
  if (!sg.flagged)
    return clkit_poll_lanes(sg, 1);
#endif
  return clkit_all_lanes(sg);
}

// The chosen lanes among `callers` whose predicate holds.
CLKIT_INLINE clkit_lanes clkit_vote(clkit_sub_group sg, clkit_lanes callers, int predicate) {
#if CLKIT_PTX
  uint votes;
  __asm__ volatile("{.reg .pred q;setp.ne.u32 q,%1,0;vote.sync.ballot.b32 %0,q,%2;}"
                   : "=r"(votes)
                   : "r"(predicate), "r"(callers));
#else
  const clkit_lanes votes = clkit_poll_lanes(sg, predicate);
#endif
  return votes & callers & sg.chosen;
}

// A handle on which only the lanes with a non-zero flag count. Every lane makes this call and the
// calls on the result; what they give the other lanes is unspecified.
CLKIT_RETURNS_STRUCT clkit_sub_group clkit_sub_group_where(clkit_sub_group sg, int active) {
  sg.chosen = clkit_vote(sg, clkit_all_lanes(sg), active);
  sg.flagged = 1;
  return sg;
}
