// The functions of cl_khr_subgroup_rotate.
//
// Expects: exchange.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_rotate) && !defined(CLKIT_FILL_ROTATE)
#define CLKIT_ROTATE CLKIT_BUILT_IN
#else
#define CLKIT_ROTATE CLKIT_STAND_IN
#endif

#define CLKIT_DEFINE_ROTATES(T, unused)                                                            \
  CLKIT_OVERLOAD T clkit_sub_group_rotate(clkit_sub_group sg, T x, int delta) {                    \
    return CLKIT_ROTATE(sub_group_rotate(x, delta), CLKIT_SHUFFLE_FROM(x, sg.lane + delta));       \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_sub_group_clustered_rotate(clkit_sub_group sg, T x, int delta,            \
                                                    uint cluster) {                                \
    return CLKIT_ROTATE(sub_group_clustered_rotate(x, delta, cluster),                             \
                        CLKIT_SHUFFLE_FROM(x, bitselect(sg.lane, sg.lane + delta, cluster - 1)));  \
  }
CLKIT_SCALARS(CLKIT_DEFINE_ROTATES, 0)
