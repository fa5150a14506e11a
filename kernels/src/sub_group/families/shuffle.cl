// The functions of cl_khr_subgroup_shuffle.
//
// Expects: exchange.cl.

#if CLKIT_NATIVE && defined(cl_khr_subgroup_shuffle) && !defined(CLKIT_FILL_SHUFFLE)
#define CLKIT_SHUFFLE CLKIT_BUILT_IN
#else
#define CLKIT_SHUFFLE CLKIT_STAND_IN
#endif

#define CLKIT_DEFINE_SHUFFLES(T, unused)                                                           \
  CLKIT_OVERLOAD T clkit_sub_group_shuffle(clkit_sub_group sg, T x, uint lane) {                   \
    return CLKIT_SHUFFLE(sub_group_shuffle(x, lane), CLKIT_SHUFFLE_FROM(x, lane));                 \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_sub_group_shuffle_xor(clkit_sub_group sg, T x, uint mask) {               \
    return CLKIT_SHUFFLE(sub_group_shuffle_xor(x, mask), CLKIT_SHUFFLE_FROM(x, sg.lane ^ mask));   \
  }
CLKIT_SCALARS(CLKIT_DEFINE_SHUFFLES, 0)
