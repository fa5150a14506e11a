// The shuffles of cl_intel_subgroups and of its _short and _char extensions.
//
// Expects: exchange.cl.

#if CLKIT_NATIVE && defined(cl_intel_subgroups) && !defined(CLKIT_FILL_INTEL_SHUFFLE)
#define CLKIT_INTEL CLKIT_BUILT_IN
#else
#define CLKIT_INTEL CLKIT_STAND_IN
#endif

#if CLKIT_NATIVE && defined(cl_intel_subgroups_short) && !defined(CLKIT_FILL_INTEL_SHUFFLE)
#define CLKIT_INTEL_SHORT CLKIT_BUILT_IN
#else
#define CLKIT_INTEL_SHORT CLKIT_STAND_IN
#endif

#if CLKIT_NATIVE && defined(cl_intel_subgroups_char) && !defined(CLKIT_FILL_INTEL_SHUFFLE)
#define CLKIT_INTEL_CHAR CLKIT_BUILT_IN
#else
#define CLKIT_INTEL_CHAR CLKIT_STAND_IN
#endif

// clkit_slide reads position `at` of `low` and `high` laid end to end. Lanes may want different
// halves, so both are exchanged.
#define CLKIT_DEFINE_INTEL_SHUFFLES(T, PICK)                                                       \
  CLKIT_OVERLOAD T clkit_slide(clkit_sub_group sg, T low, T high, uint at) {                       \
    const clkit_lanes callers = clkit_calling_lanes(sg);                                           \
    const T from_low = clkit_exchange(sg, callers, low, at);                                       \
    const T from_high = clkit_exchange(sg, callers, high, at);                                     \
    return at < CLKIT_SUB_GROUP_SIZE ? from_low : from_high;                                       \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_intel_sub_group_shuffle(clkit_sub_group sg, T x, uint lane) {             \
    return PICK(intel_sub_group_shuffle(x, lane), CLKIT_SHUFFLE_FROM(x, lane));                    \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_intel_sub_group_shuffle_xor(clkit_sub_group sg, T x, uint mask) {         \
    return PICK(intel_sub_group_shuffle_xor(x, mask), CLKIT_SHUFFLE_FROM(x, sg.lane ^ mask));      \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_intel_sub_group_shuffle_down(clkit_sub_group sg, T current, T next,       \
                                                      uint delta) {                                \
    return PICK(intel_sub_group_shuffle_down(current, next, delta),                                \
                clkit_slide(sg, current, next, sg.lane + delta));                                  \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_intel_sub_group_shuffle_up(clkit_sub_group sg, T previous, T current,     \
                                                    uint delta) {                                  \
    return PICK(intel_sub_group_shuffle_up(previous, current, delta),                              \
                clkit_slide(sg, previous, current, CLKIT_SUB_GROUP_SIZE + sg.lane - delta));       \
  }

// No extension has char3, which takes PICK3.
#define CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(T, PICK, PICK3)                                         \
  CLKIT_DEFINE_INTEL_SHUFFLES(T, PICK)                                                             \
  CLKIT_DEFINE_INTEL_SHUFFLES(T##2, PICK)                                                          \
  CLKIT_DEFINE_INTEL_SHUFFLES(T##3, PICK3)                                                         \
  CLKIT_DEFINE_INTEL_SHUFFLES(T##4, PICK)                                                          \
  CLKIT_DEFINE_INTEL_SHUFFLES(T##8, PICK)                                                          \
  CLKIT_DEFINE_INTEL_SHUFFLES(T##16, PICK)

CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(char, CLKIT_INTEL_CHAR, CLKIT_STAND_IN)
CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(uchar, CLKIT_INTEL_CHAR, CLKIT_STAND_IN)
CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(short, CLKIT_INTEL_SHORT, CLKIT_INTEL_SHORT)
CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(ushort, CLKIT_INTEL_SHORT, CLKIT_INTEL_SHORT)
CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(int, CLKIT_INTEL, CLKIT_INTEL)
CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(uint, CLKIT_INTEL, CLKIT_INTEL)
CLKIT_DEFINE_INTEL_VECTOR_SHUFFLES(float, CLKIT_INTEL, CLKIT_INTEL)
CLKIT_DEFINE_INTEL_SHUFFLES(long, CLKIT_INTEL)
CLKIT_DEFINE_INTEL_SHUFFLES(ulong, CLKIT_INTEL)
CLKIT_HALF(CLKIT_DEFINE_INTEL_SHUFFLES, CLKIT_INTEL)
CLKIT_DOUBLE(CLKIT_DEFINE_INTEL_SHUFFLES, CLKIT_INTEL)
