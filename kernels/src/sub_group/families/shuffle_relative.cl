// The functions of cl_khr_subgroup_shuffle_relative.
//
// Expects: exchange.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_shuffle_relative) &&                                   \
    !defined(CLKIT_FILL_SHUFFLE_RELATIVE)
#define CLKIT_RELATIVE CLKIT_BUILT_IN
#else
#define CLKIT_RELATIVE CLKIT_STAND_IN
#endif

#define CLKIT_DEFINE_RELATIVE_SHUFFLES(T, unused)                                                  \
  CLKIT_OVERLOAD T clkit_sub_group_shuffle_up(clkit_sub_group sg, T x, uint delta) {               \
    return CLKIT_RELATIVE(sub_group_shuffle_up(x, delta), CLKIT_SHUFFLE_FROM(x, sg.lane - delta)); \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_sub_group_shuffle_down(clkit_sub_group sg, T x, uint delta) {             \
    return CLKIT_RELATIVE(sub_group_shuffle_down(x, delta),                                        \
                          CLKIT_SHUFFLE_FROM(x, sg.lane + delta));                                 \
  }
CLKIT_SCALARS(CLKIT_DEFINE_RELATIVE_SHUFFLES, 0)
