// The functions of cl_khr_subgroup_non_uniform_vote.
//
// Expects: exchange.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_non_uniform_vote) && !defined(CLKIT_FILL_VOTE)
#define CLKIT_VOTE CLKIT_BUILT_IN
#else
#define CLKIT_VOTE CLKIT_STAND_IN
#endif

CLKIT_INLINE int clkit_sub_group_elect(clkit_sub_group sg) {
  return CLKIT_VOTE(sub_group_elect(),
                    (int)sg.lane == clkit_lowest_lane(clkit_calling_lanes(sg) & sg.chosen));
}

CLKIT_INLINE int clkit_sub_group_non_uniform_all(clkit_sub_group sg, int predicate) {
  return CLKIT_VOTE(sub_group_non_uniform_all(predicate),
                    !clkit_vote(sg, clkit_calling_lanes(sg), !predicate));
}

CLKIT_INLINE int clkit_sub_group_non_uniform_any(clkit_sub_group sg, int predicate) {
  return CLKIT_VOTE(sub_group_non_uniform_any(predicate),
                    !!clkit_vote(sg, clkit_calling_lanes(sg), predicate));
}

#define CLKIT_DEFINE_ALL_EQUAL(T, unused)                                                          \
  CLKIT_OVERLOAD int clkit_all_equal_first(clkit_sub_group sg, T x) {                              \
    const clkit_lanes callers = clkit_calling_lanes(sg);                                           \
    const T first = clkit_exchange(sg, callers, x, clkit_lowest_lane(callers & sg.chosen));        \
    return !clkit_vote(sg, callers, x != first);                                                   \
  }                                                                                                \
  CLKIT_OVERLOAD int clkit_sub_group_non_uniform_all_equal(clkit_sub_group sg, T x) {              \
    return CLKIT_VOTE(sub_group_non_uniform_all_equal(x), clkit_all_equal_first(sg, x));           \
  }
CLKIT_SCALARS(CLKIT_DEFINE_ALL_EQUAL, 0)
