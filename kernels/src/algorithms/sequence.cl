// The stages of lazy sequences, and the sinks that engines write to. One macro call makes one
// stage.
//
// Expects: RUN, the number of neighbouring items that a work-item takes at once, up to 16.
//
// A stage NAME with items of type T has two functions:
//   bool NAME(env, index, T *item)         whether the item at `index` passes all filters
//   uint NAME_run(env, first, T *items)    the same for RUN items, one bit each
// and a third, with which a whole group asks the cache for the items that it reads in order,
// unless they are so large that it may read only a part of each:
//   void NAME_ahead(env, first, count)
// A sink has NAME(env, index, item) and NAME_run(env, first, items). The `_run` forms move up to 16
// bytes at once. They need `env->aligned`, and `first` a multiple of RUN.

#define WHOLE_RUN ((1u << RUN) - 1)
#define FOR_RUN(j) UNROLL for (uint j = 0; j < RUN; j++)
#define HAS_BIT(bits, j) (((bits) >> (j)) & 1)

#define AHEAD(NAME, BODY)                                                                          \
  INLINE void NAME##_ahead(Env *env, ulong first, uint count) { BODY; }
#define AHEAD_IN(SOURCE) SOURCE##_ahead(env, first, count)

// A run as items, and as the widest words that its size allows.
#define RUN_UNION(T, Word)                                                                         \
  union {                                                                                          \
    T items[RUN];                                                                                  \
    Word words[RUN * sizeof(T) / sizeof(Word)];                                                    \
  }
#define FOR_WORDS(k, T, Word) UNROLL for (uint k = 0; k < RUN * sizeof(T) / sizeof(Word); k++)

#define RUN_BY_ITEMS(NAME, T)                                                                      \
  AHEAD(NAME, )                                                                                    \
  INLINE uint NAME##_run(Env *env, ulong first, T *items) {                                        \
    uint kept = 0;                                                                                 \
    FOR_RUN(j)                                                                                     \
      kept |= (uint)NAME(env, first + j, &items[j]) << j;                                          \
    return kept;                                                                                   \
  }

// A stage whose item is VALUE, an expression of `index`.
#define COMPUTED_STAGE(NAME, T, VALUE)                                                             \
  INLINE bool NAME(Env *env, ulong index, T *item) {                                               \
    *item = VALUE;                                                                                 \
    return true;                                                                                   \
  }                                                                                                \
  RUN_BY_ITEMS(NAME, T)

#define RANGE_STAGE(NAME, T, START) COMPUTED_STAGE(NAME, T, (T)((ulong)START + index))

#define SLICE_STAGE(NAME, T, Word, POINTER)                                                        \
  AHEAD(NAME, prefetch_bytes(POINTER + first, count * (sizeof(T) <= 64 ? sizeof(T) : 0)))          \
  INLINE bool NAME(Env *env, ulong index, T *item) {                                               \
    *item = POINTER[index];                                                                        \
    return true;                                                                                   \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, T *items) {                                        \
    RUN_UNION(T, Word) run;                                                                        \
    FOR_WORDS(k, T, Word)                                                                          \
      run.words[k] = ((global const Word *)(POINTER + first))[k];                                  \
    FOR_RUN(j)                                                                                     \
      items[j] = run.items[j];                                                                     \
    return WHOLE_RUN;                                                                              \
  }

// The item of SOURCE at POSITION, an expression of `index`.
#define REINDEX_STAGE(NAME, T, SOURCE, POSITION)                                                   \
  INLINE bool NAME(Env *env, ulong index, T *item) { return SOURCE(env, POSITION, item); }         \
  RUN_BY_ITEMS(NAME, T)

#define STRIDED_STAGE(NAME, T, SOURCE, FIRST, STEP)                                                \
  REINDEX_STAGE(NAME, T, SOURCE, FIRST + index * STEP)

// A stage that passes each kept item of SOURCE through NAME_step, which may drop it.
#define STEP_STAGE(NAME, In, Out, SOURCE)                                                          \
  AHEAD(NAME, AHEAD_IN(SOURCE))                                                                    \
  INLINE bool NAME(Env *env, ulong index, Out *item) {                                             \
    In input;                                                                                      \
    const bool kept = SOURCE(env, index, &input);                                                  \
    *item = ZERO_OF(Out);                                                                          \
    return kept && NAME##_step(env, input, item);                                                  \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, Out *items) {                                      \
    In inputs[RUN];                                                                                \
    const uint offered = SOURCE##_run(env, first, inputs);                                         \
    uint kept = 0;                                                                                 \
    FOR_RUN(j) {                                                                                   \
      items[j] = ZERO_OF(Out);                                                                     \
      kept |= (uint)(HAS_BIT(offered, j) && NAME##_step(env, inputs[j], &items[j])) << j;          \
    }                                                                                              \
    return kept;                                                                                   \
  }

// After a fault, no closure sees the zero that stands in for the missing value.
#define MAP_STAGE(NAME, In, Out, SOURCE, FUNCTION)                                                 \
  INLINE bool NAME##_step(Env *env, In input, Out *item) {                                         \
    if (!env->faulted)                                                                             \
      *item = FUNCTION(env, input);                                                                \
    return true;                                                                                   \
  }                                                                                                \
  STEP_STAGE(NAME, In, Out, SOURCE)

// An item that fails is still given, for partitions.
#define FILTER_STAGE(NAME, T, SOURCE, PREDICATE)                                                   \
  INLINE bool NAME##_step(Env *env, T input, T *item) {                                            \
    *item = input;                                                                                 \
    return !env->faulted && PREDICATE(env, input);                                                 \
  }                                                                                                \
  STEP_STAGE(NAME, T, T, SOURCE)

#define FILTER_MAP_STAGE(NAME, In, Out, Maybe, SOURCE, FUNCTION)                                   \
  INLINE bool NAME##_step(Env *env, In input, Out *item) {                                         \
    if (env->faulted)                                                                              \
      return false;                                                                                \
    const Maybe mapped = FUNCTION(env, input);                                                     \
    if (mapped.is_some)                                                                            \
      *item = mapped.value;                                                                        \
    return mapped.is_some;                                                                         \
  }                                                                                                \
  STEP_STAGE(NAME, In, Out, SOURCE)

#define ZIP_STAGE(NAME, Pair, Left, Right, LEFT, RIGHT)                                            \
  AHEAD(NAME, AHEAD_IN(LEFT); AHEAD_IN(RIGHT))                                                     \
  INLINE bool NAME(Env *env, ulong index, Pair *item) {                                            \
    LEFT(env, index, &item->f0);                                                                   \
    RIGHT(env, index, &item->f1);                                                                  \
    return true;                                                                                   \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, Pair *items) {                                     \
    Left left[RUN];                                                                                \
    Right right[RUN];                                                                              \
    LEFT##_run(env, first, left);                                                                  \
    RIGHT##_run(env, first, right);                                                                \
    FOR_RUN(j) {                                                                                   \
      items[j].f0 = left[j];                                                                       \
      items[j].f1 = right[j];                                                                      \
    }                                                                                              \
    return WHOLE_RUN;                                                                              \
  }

#define STORE_BY_ITEMS(NAME, T)                                                                    \
  INLINE void NAME##_run(Env *env, ulong first, const T *items) {                                  \
    FOR_RUN(j)                                                                                     \
      NAME(env, first + j, items[j]);                                                              \
  }

#define SLICE_SINK(NAME, T, Word, POINTER)                                                         \
  INLINE void NAME(Env *env, ulong index, T item) { POINTER[index] = item; }                       \
  INLINE void NAME##_run(Env *env, ulong first, const T *items) {                                  \
    RUN_UNION(T, Word) run;                                                                        \
    FOR_RUN(j)                                                                                     \
      run.items[j] = items[j];                                                                     \
    FOR_WORDS(k, T, Word)                                                                          \
      ((global Word *)(POINTER + first))[k] = run.words[k];                                        \
  }

#define DISCARD_SINK(NAME, T)                                                                      \
  INLINE void NAME(Env *env, ulong index, T item) {}                                               \
  STORE_BY_ITEMS(NAME, T)
