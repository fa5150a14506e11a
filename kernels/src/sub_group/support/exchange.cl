// clkit_exchange(sg, callers, x, lane): x of `lane` modulo the sub-group size, for any type.
//
// Expects: types.cl, lanes.cl.

CLKIT_INLINE uint clkit_exchange_word(clkit_sub_group sg, clkit_lanes callers, uint x, uint lane) {
#if CLKIT_PTX
  (void)sg;
  uint result;
  __asm__ volatile("shfl.sync.idx.b32 %0,%1,%2,31,%3;"
                   : "=r"(result)
                   : "r"(x), "r"(lane), "r"(callers));
  return result;
#else
  (void)callers;
  return clkit_sub_group_shuffle_uint(sg, x, lane);
#endif
}

// Moves `bits`, or only their low half if that holds all the `bytes` that matter.
CLKIT_INLINE ulong clkit_exchange_bits(clkit_sub_group sg, clkit_lanes callers, ulong bits,
                                       uint bytes, uint lane) {
#if CLKIT_EMULATED
  (void)callers, (void)bytes;
  return clkit_read_lane(sg, bits, lane);
#else
  const uint low = clkit_exchange_word(sg, callers, (uint)bits, lane);
  const uint high = bytes > 4 ? clkit_exchange_word(sg, callers, (uint)(bits >> 32), lane) : 0;
  return upsample(high, low);
#endif
}

// clkit_to_bits(x) and clkit_from_bits_T(bits). U is the unsigned type of T's size.
#define CLKIT_DEFINE_BITS(T, U)                                                                    \
  typedef union {                                                                                  \
    T value;                                                                                       \
    U bits;                                                                                        \
  } clkit_bits_of_##T;                                                                             \
  CLKIT_OVERLOAD ulong clkit_to_bits(T x) {                                                        \
    const clkit_bits_of_##T both = {.value = x};                                                   \
    return both.bits;                                                                              \
  }                                                                                                \
  CLKIT_INLINE T clkit_from_bits_##T(ulong bits) {                                                 \
    const clkit_bits_of_##T both = {.bits = (U)bits};                                              \
    return both.value;                                                                             \
  }
CLKIT_DEFINE_BITS(char, uchar)
CLKIT_DEFINE_BITS(uchar, uchar)
CLKIT_DEFINE_BITS(short, ushort)
CLKIT_DEFINE_BITS(ushort, ushort)
CLKIT_DEFINE_BITS(int, uint)
CLKIT_DEFINE_BITS(uint, uint)
CLKIT_DEFINE_BITS(long, ulong)
CLKIT_DEFINE_BITS(ulong, ulong)
CLKIT_DEFINE_BITS(float, uint)
CLKIT_HALF(CLKIT_DEFINE_BITS, ushort)
CLKIT_DOUBLE(CLKIT_DEFINE_BITS, ulong)

// Unrolled barriers take CPU runtimes very long to compile.
#if CLKIT_EMULATED
#define CLKIT_BARRIER_LOOP _Pragma("unroll 1")
#else
#define CLKIT_BARRIER_LOOP
#endif

// Declares `name`, whose `vector` of type V overlays its `parts`, N of type T.
#define CLKIT_PARTS(name, V, T, N, value)                                                          \
  union {                                                                                          \
    V vector;                                                                                      \
    T parts[N];                                                                                    \
  } name = {value}

#define CLKIT_DEFINE_EXCHANGE(T, unused)                                                           \
  CLKIT_OVERLOAD T clkit_exchange(clkit_sub_group sg, clkit_lanes callers, T x, uint lane) {       \
    return clkit_from_bits_##T(                                                                    \
        clkit_exchange_bits(sg, callers, clkit_to_bits(x), sizeof(T), lane));                      \
  }
CLKIT_SCALARS(CLKIT_DEFINE_EXCHANGE, 0)

#define CLKIT_DEFINE_VECTOR_EXCHANGE(V, T, N)                                                      \
  CLKIT_OVERLOAD V clkit_exchange(clkit_sub_group sg, clkit_lanes callers, V x, uint lane) {       \
    union {                                                                                        \
      ulong words[(sizeof(V) + 7) / 8];                                                            \
      V vector;                                                                                    \
    } moved = {{0}};                                                                               \
    moved.vector = x;                                                                              \
    CLKIT_BARRIER_LOOP                                                                             \
    for (uint k = 0; k < (sizeof(V) + 7) / 8; k++)                                                 \
      moved.words[k] = clkit_exchange_bits(sg, callers, moved.words[k], sizeof(V), lane);          \
    return moved.vector;                                                                           \
  }
CLKIT_SCALARS(CLKIT_VECTORS, CLKIT_DEFINE_VECTOR_EXCHANGE)

// The same among the lanes that reach the call.
#define CLKIT_SHUFFLE_FROM(x, lane) clkit_exchange(sg, clkit_calling_lanes(sg), x, lane)
