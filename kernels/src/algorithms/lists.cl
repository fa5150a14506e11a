// The rows of `Lists`, the positions of lists, and lists as keys.

// The row at an index. No offset can take it outside the LEN values.
#define ROW_AT(NAME, List, VALUES, LEN, OFFSETS)                                                   \
  INLINE List NAME(Env *env, ulong index) {                                                        \
    const ulong end = min((ulong)OFFSETS[index + 1], LEN),                                         \
                start = min((ulong)OFFSETS[index], end);                                           \
    return (List){VALUES + start, end - start};                                                    \
  }

// A pool is some slices of bytes, end to end. SLICES calls a macro for each.
#define FIND_IN_SLICE(BYTES, LEN)                                                                  \
  if ((ulong)((size_t)list.item - (size_t)BYTES) <= LEN &&                                         \
      list.len <= LEN - ((size_t)list.item - (size_t)BYTES))                                       \
    return base + ((size_t)list.item - (size_t)BYTES);                                             \
  base += LEN;

#define POSITION_IN_POOL(NAME, List, SLICES)                                                       \
  INLINE ulong NAME(Env *env, List list) {                                                         \
    ulong base = 0;                                                                                \
    SLICES(FIND_IN_SLICE)                                                                          \
    return base;                                                                                   \
  }

#define TAKE_FROM_SLICE(BYTES, LEN)                                                                \
  if (position < LEN) {                                                                            \
    list.item = BYTES + position;                                                                  \
    list.len = min(len, LEN - position);                                                           \
  }                                                                                                \
  position -= LEN;

// Once it is found, the position wraps, and so lies in no later slice.
#define LIST_IN_POOL(NAME, List, SLICES)                                                           \
  INLINE List NAME(Env *env, ulong position, ulong len) {                                          \
    List list = ZERO_OF(List);                                                                     \
    SLICES(TAKE_FROM_SLICE)                                                                        \
    return list;                                                                                   \
  }

// What a slot holds, after a try to put `value` there if that is 0. A slot changes only once.
INLINE uint claim_once(global uint *slot, uint value) {
#ifdef CLKIT_QUIRK_INTERPRETS_KERNELS
  uint held = 0;
#else
  uint held = *slot;
#endif
  if (held == 0)
    held = atomic_cmpxchg(slot, 0, value);
  return held == 0 ? value : held;
}

// The number of a key among COUNT sorted rows, or else COUNT. FIND gives a row with its hash, which
// is nearly always the one.
#define NUMBER_OF_KEY(NAME, List, Hit, ROW, COUNT, SEED, HASH, FIND, COMPARE)                      \
  INLINE ulong NAME(Env *env, List key) {                                                          \
    Hit hit = {};                                                                                  \
    ulong low = 0, high = FIND(env, HASH(env, key, SEED), &hit) ? COUNT : 0;                       \
    for (ulong guess = hit.f1; guess < high; guess = low + (high - low) / 2) {                     \
      const int order = COMPARE(env, ROW(env, guess), key);                                        \
      if (order == 0)                                                                              \
        return guess;                                                                              \
      low = order < 0 ? guess + 1 : low;                                                           \
      high = order < 0 ? high : guess;                                                             \
    }                                                                                              \
    return COUNT;                                                                                  \
  }
