// The functions of cl_khr_subgroup_clustered_reduce. `cluster` is a constant power of two, no
// larger than the sub-group size.
//
// Expects: fold.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_clustered_reduce) && !defined(CLKIT_FILL_CLUSTERED)
#define CLKIT_CLUSTERED CLKIT_BUILT_IN
#else
#define CLKIT_CLUSTERED CLKIT_STAND_IN
#endif

#define CLKIT_DEFINE_CLUSTERED_REDUCE(T, ours, theirs, op, operand)                                \
  CLKIT_OVERLOAD T clkit_sub_group_clustered_reduce##ours(clkit_sub_group sg, T x, uint cluster) { \
    return CLKIT_CLUSTERED(sub_group_clustered_reduce##theirs(operand, cluster),                   \
                           clkit_fold(sg, operand, op, CLKIT_REDUCE, cluster, false));             \
  }
CLKIT_ALL_OPERATORS(CLKIT_DEFINE_CLUSTERED_REDUCE)
