// clkit_fold: every reduction and scan, over any set of lanes.
//
// Expects: exchange.cl.

enum { CLKIT_ADD, CLKIT_MUL, CLKIT_MIN, CLKIT_MAX, CLKIT_AND, CLKIT_OR, CLKIT_XOR };
enum { CLKIT_REDUCE, CLKIT_INCLUSIVE, CLKIT_EXCLUSIVE };

// clkit_identity_T(op) and clkit_combine(op, a, b). Integers wrap.
#define CLKIT_DEFINE_INTEGER_OPERATORS(T, highest)                                                 \
  CLKIT_INLINE T clkit_identity_##T(uint op) {                                                     \
    return op == CLKIT_MUL   ? (T)1                                                                \
           : op == CLKIT_MIN ? (T)(highest)                                                        \
           : op == CLKIT_MAX ? (T) ~(highest)                                                      \
           : op == CLKIT_AND ? (T)-1                                                               \
                             : (T)0;                                                               \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_combine(uint op, T a, T b) {                                              \
    return op == CLKIT_ADD   ? (T)((ulong)a + (ulong)b)                                            \
           : op == CLKIT_MUL ? (T)((ulong)a * (ulong)b)                                            \
           : op == CLKIT_MIN ? min(a, b)                                                           \
           : op == CLKIT_MAX ? max(a, b)                                                           \
           : op == CLKIT_AND ? (T)(a & b)                                                          \
           : op == CLKIT_OR  ? (T)(a | b)                                                          \
                             : (T)(a ^ b);                                                          \
  }
CLKIT_DEFINE_INTEGER_OPERATORS(char, CHAR_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(uchar, UCHAR_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(short, SHRT_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(ushort, USHRT_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(int, INT_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(uint, UINT_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(long, LONG_MAX)
CLKIT_DEFINE_INTEGER_OPERATORS(ulong, ULONG_MAX)

#define CLKIT_DEFINE_FLOAT_OPERATORS(T, unused)                                                    \
  CLKIT_INLINE T clkit_identity_##T(uint op) {                                                     \
    return (T)(op == CLKIT_MUL   ? 1.0f                                                            \
               : op == CLKIT_MIN ? INFINITY                                                        \
               : op == CLKIT_MAX ? -INFINITY                                                       \
                                 : 0.0f);                                                          \
  }                                                                                                \
  CLKIT_OVERLOAD T clkit_combine(uint op, T a, T b) {                                              \
    return op == CLKIT_ADD   ? a + b                                                               \
           : op == CLKIT_MUL ? a * b                                                               \
           : op == CLKIT_MIN ? (b < a ? b : a)                                                     \
                             : (b > a ? b : a);                                                    \
  }
CLKIT_FLOATS(CLKIT_DEFINE_FLOAT_OPERATORS, 0)

// The lanes whose values go into this lane's result.
CLKIT_INLINE clkit_lanes clkit_folded_lanes(clkit_sub_group sg, clkit_lanes callers, uint kind,
                                            uint cluster) {
  const clkit_lanes peers =
      callers & sg.chosen & (clkit_lanes_below(cluster) << (sg.lane & ~(cluster - 1)));
  return kind == CLKIT_REDUCE ? peers
                              : peers & clkit_lanes_below(sg.lane + (kind == CLKIT_INCLUSIVE));
}

// clkit_fold(sg, x, op, kind, cluster, uniform) works within aligned runs of `cluster` lanes.
// `uniform` promises that every lane calls, and that the cluster is the whole sub-group.
#if CLKIT_EMULATED
#define CLKIT_DEFINE_FOLD(T, unused)                                                               \
  CLKIT_OVERLOAD T clkit_fold(clkit_sub_group sg, T x, uint op, uint kind, uint cluster,           \
                              bool uniform) {                                                      \
    (void)uniform;                                                                                 \
    clkit_publish(sg, clkit_to_bits(x));                                                           \
    T result = clkit_identity_##T(op);                                                             \
    clkit_lanes rest = clkit_folded_lanes(sg, clkit_all_lanes(sg), kind, cluster);                 \
    for (; rest; rest &= rest - 1)                                                                 \
      result = clkit_combine(op, result, clkit_from_bits_##T(sg.slots[clkit_lowest_lane(rest)]));  \
    clkit_retract();                                                                               \
    return result;                                                                                 \
  }
#elif CLKIT_NATIVE && !defined(CLKIT_NATIVE_SHUFFLE)
// Each shuffle would be a round of broadcasts, and one round is enough.
#define CLKIT_DEFINE_FOLD(T, unused)                                                               \
  CLKIT_OVERLOAD T clkit_fold(clkit_sub_group sg, T x, uint op, uint kind, uint cluster,           \
                              bool uniform) {                                                      \
    (void)uniform;                                                                                 \
    const clkit_lanes lanes = clkit_folded_lanes(sg, clkit_all_lanes(sg), kind, cluster);          \
    T result = clkit_identity_##T(op);                                                             \
    _Pragma("unroll 1") for (uint lane = 0; lane < sg.size; lane++) {                              \
      const T other = clkit_from_bits_##T(sub_group_broadcast(clkit_to_bits(x), lane));            \
      result = lanes >> lane & 1 ? clkit_combine(op, result, other) : result;                      \
    }                                                                                              \
    return result;                                                                                 \
  }
#else
// An inclusive scan by pointer jumping: `previous` is the nearest peer whose value x lacks. With
// no gaps among the peers it is known without a second shuffle. The result is then the scan's
// value in the last lane that counts.
#define CLKIT_DEFINE_FOLD(T, unused)                                                               \
  CLKIT_OVERLOAD T clkit_fold(clkit_sub_group sg, T x, uint op, uint kind, uint cluster,           \
                              bool uniform) {                                                      \
    const clkit_lanes callers = uniform ? clkit_all_lanes(sg) : clkit_calling_lanes(sg);           \
    const bool gapless = uniform && !sg.flagged;                                                   \
    int previous =                                                                                 \
        gapless ? (int)sg.lane - 1                                                                 \
                : clkit_highest_lane(clkit_folded_lanes(sg, callers, CLKIT_EXCLUSIVE, cluster));   \
    for (uint covered = 2; covered <= cluster; covered *= 2) {                                     \
      const uint source = previous < 0 ? sg.lane : (uint)previous;                                 \
      const T earlier = clkit_exchange(sg, callers, x, source);                                    \
      x = previous < 0 ? x : clkit_combine(op, earlier, x);                                        \
      previous =                                                                                   \
          gapless ? (int)(sg.lane - covered) : clkit_exchange(sg, callers, previous, source);      \
    }                                                                                              \
    if (kind == CLKIT_INCLUSIVE)                                                                   \
      return x;                                                                                    \
    const int last = clkit_highest_lane(clkit_folded_lanes(sg, callers, kind, cluster));           \
    const T total = clkit_exchange(sg, callers, x, last < 0 ? sg.lane : (uint)last);               \
    return last < 0 ? clkit_identity_##T(op) : total;                                              \
  }
#endif
CLKIT_SCALARS(CLKIT_DEFINE_FOLD, 0)

// Calls X(T, our suffix, the built-in's suffix, operator, operand) for the ten operators, on each
// type that has them. The logical ones are bitwise ones on operands that are made alike, also
// with built-ins: Intel's CPU runtime gets logical_xor wrong.
// clang-format off
#define CLKIT_OPERATOR(X, T, suffix, op) X(T, suffix, suffix, op, x)
#define CLKIT_NUMERIC_OPERATORS(T, X) \
  CLKIT_OPERATOR(X, T, _add, CLKIT_ADD) CLKIT_OPERATOR(X, T, _mul, CLKIT_MUL) \
  CLKIT_OPERATOR(X, T, _min, CLKIT_MIN) CLKIT_OPERATOR(X, T, _max, CLKIT_MAX)
#define CLKIT_BITWISE_OPERATORS(T, X) \
  CLKIT_OPERATOR(X, T, _and, CLKIT_AND) CLKIT_OPERATOR(X, T, _or, CLKIT_OR) \
  CLKIT_OPERATOR(X, T, _xor, CLKIT_XOR)
#define CLKIT_ALL_OPERATORS(X) \
  CLKIT_SCALARS(CLKIT_NUMERIC_OPERATORS, X) \
  CLKIT_INTEGERS(CLKIT_BITWISE_OPERATORS, X) \
  X(int, _logical_and, _and, CLKIT_AND, -(x != 0)) \
  X(int, _logical_or, _or, CLKIT_OR, x != 0) \
  X(int, _logical_xor, _xor, CLKIT_XOR, x != 0)
// clang-format on
