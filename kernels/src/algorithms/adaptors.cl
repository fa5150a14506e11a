// More stages and sinks: those that read or write at other positions than their own, and those that
// build or take apart a tuple.
//
// Expects: sequence.cl.

// The coordinate of `index` in EXTENTS, an array of N sizes. The first dimension varies fastest.
#define COORDINATES_STAGE(NAME, T, N, EXTENTS)                                                     \
  INLINE bool NAME(Env *env, ulong index, T *place) {                                              \
    UNROLL for (uint k = 0; k < N; k++) {                                                          \
      place->item[k] = k + 1 < N ? index % EXTENTS.item[k] : index;                                \
      index /= EXTENTS.item[k];                                                                    \
    }                                                                                              \
    return true;                                                                                   \
  }                                                                                                \
  RUN_BY_ITEMS(NAME, T)

// The tuples of OTHERS, with the items of COLUMN as their FIELD.
#define FIELD_STAGE(NAME, Row, T, OTHERS, COLUMN, FIELD)                                           \
  AHEAD(NAME, AHEAD_IN(OTHERS); AHEAD_IN(COLUMN))                                                  \
  INLINE bool NAME(Env *env, ulong index, Row *row) {                                              \
    OTHERS(env, index, row);                                                                       \
    return COLUMN(env, index, &row->FIELD);                                                        \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, Row *rows) {                                       \
    T items[RUN];                                                                                  \
    OTHERS##_run(env, first, rows);                                                                \
    COLUMN##_run(env, first, items);                                                               \
    FOR_RUN(j)                                                                                     \
      rows[j].FIELD = items[j];                                                                    \
    return WHOLE_RUN;                                                                              \
  }

// The SEAM positions of FRONT, and then those of BACK.
#define CHAIN_STAGE(NAME, T, FRONT, BACK, SEAM)                                                    \
  INLINE bool NAME(Env *env, ulong index, T *item) {                                               \
    return index < SEAM ? FRONT(env, index, item) : BACK(env, index - SEAM, item);                 \
  }                                                                                                \
  RUN_BY_ITEMS(NAME, T)

// The item of SOURCE, which has LEN of them, at a position that may be anything.
#define LOOK_UP_STAGE(NAME, Position, T, POSITIONS, SOURCE, LEN, SITE)                             \
  INLINE bool NAME##_step(Env *env, Position position, T *item) {                                  \
    if ((ulong)position < LEN)                                                                     \
      SOURCE(env, (ulong)position, item);                                                          \
    else                                                                                           \
      raise_fault_with(env, SITE, (ulong)position, LEN);                                           \
    return true;                                                                                   \
  }                                                                                                \
  STEP_STAGE(NAME, Position, T, POSITIONS)

// Each item of SOURCE, which has one position more than this stage, and the item after it.
#define FOLLOWED_STAGE(NAME, Pair, T, SOURCE)                                                      \
  AHEAD(NAME, AHEAD_IN(SOURCE))                                                                    \
  INLINE bool NAME(Env *env, ulong index, Pair *pair) {                                            \
    SOURCE(env, index, &pair->f0);                                                                 \
    return SOURCE(env, index + 1, &pair->f1);                                                      \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, Pair *pairs) {                                     \
    T items[RUN + 1];                                                                              \
    SOURCE##_run(env, first, items);                                                               \
    SOURCE(env, first + RUN, &items[RUN]);                                                         \
    PAIR_UP(pairs, items);                                                                         \
    return WHOLE_RUN;                                                                              \
  }

// The item before each item of SOURCE, and that item. The first stands before itself.
#define PRECEDED_STAGE(NAME, Pair, T, SOURCE)                                                      \
  AHEAD(NAME, AHEAD_IN(SOURCE))                                                                    \
  INLINE bool NAME(Env *env, ulong index, Pair *pair) {                                            \
    SOURCE(env, index - (index > 0), &pair->f0);                                                   \
    return SOURCE(env, index, &pair->f1);                                                          \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, Pair *pairs) {                                     \
    T items[RUN + 1];                                                                              \
    SOURCE##_run(env, first, items + 1);                                                           \
    SOURCE(env, first - (first > 0), &items[0]);                                                   \
    PAIR_UP(pairs, items);                                                                         \
    return WHOLE_RUN;                                                                              \
  }

#define PAIR_UP(pairs, items)                                                                      \
  FOR_RUN(j) {                                                                                     \
    pairs[j].f0 = items[j];                                                                        \
    pairs[j].f1 = items[j + 1];                                                                    \
  }

// Keeps the items of a PRECEDED_STAGE that differ from the one before. The others are still given.
#define DEDUP_STAGE(NAME, Pair, T, PRECEDED, SAME)                                                 \
  AHEAD(NAME, AHEAD_IN(PRECEDED))                                                                  \
  INLINE bool NAME##_step(Env *env, bool is_first, Pair pair, T *item) {                           \
    *item = pair.f1;                                                                               \
    return is_first || (!env->faulted && !SAME(env, pair.f1, pair.f0));                            \
  }                                                                                                \
  INLINE bool NAME(Env *env, ulong index, T *item) {                                               \
    Pair pair;                                                                                     \
    PRECEDED(env, index, &pair);                                                                   \
    return NAME##_step(env, index == 0, pair, item);                                               \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, T *items) {                                        \
    Pair pairs[RUN];                                                                               \
    PRECEDED##_run(env, first, pairs);                                                             \
    uint kept = 0;                                                                                 \
    FOR_RUN(j)                                                                                     \
      kept |= (uint)NAME##_step(env, j == 0 && first == 0, pairs[j], &items[j]) << j;              \
    return kept;                                                                                   \
  }

// Keeps every item that SOURCE gives, also one that it dropped.
#define ALL_KEPT_STAGE(NAME, T, SOURCE)                                                            \
  AHEAD(NAME, AHEAD_IN(SOURCE))                                                                    \
  INLINE bool NAME(Env *env, ulong index, T *item) { return SOURCE(env, index, item), true; }      \
  INLINE uint NAME##_run(Env *env, ulong first, T *items) {                                        \
    return SOURCE##_run(env, first, items), WHOLE_RUN;                                             \
  }

// The item of SOURCE, which ends at END, at each of POSITIONS, if it keeps one there.
#define REVISITED_STAGE(NAME, T, SOURCE, END, POSITIONS)                                           \
  INLINE bool NAME(Env *env, ulong index, T *item) {                                               \
    ulong position;                                                                                \
    *item = ZERO_OF(T);                                                                            \
    return POSITIONS(env, index, &position) && position < END && SOURCE(env, position, item);      \
  }                                                                                                \
  RUN_BY_ITEMS(NAME, T)

// The items that SOURCE keeps, each after its position.
#define NUMBERED_STAGE(NAME, Pair, T, SOURCE)                                                      \
  AHEAD(NAME, AHEAD_IN(SOURCE))                                                                    \
  INLINE bool NAME(Env *env, ulong index, Pair *pair) {                                            \
    pair->f0 = index;                                                                              \
    return SOURCE(env, index, &pair->f1);                                                          \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, Pair *pairs) {                                     \
    T items[RUN];                                                                                  \
    const uint kept = SOURCE##_run(env, first, items);                                             \
    FOR_RUN(j) {                                                                                   \
      pairs[j].f0 = first + j;                                                                     \
      pairs[j].f1 = items[j];                                                                      \
    }                                                                                              \
    return kept;                                                                                   \
  }

// Gives a tuple to OTHERS, and its FIELD to COLUMN.
#define FIELD_SINK(NAME, Row, T, OTHERS, COLUMN, FIELD)                                            \
  INLINE void NAME(Env *env, ulong index, Row row) {                                               \
    OTHERS(env, index, row);                                                                       \
    COLUMN(env, index, row.FIELD);                                                                 \
  }                                                                                                \
  INLINE void NAME##_run(Env *env, ulong first, const Row *rows) {                                 \
    T items[RUN];                                                                                  \
    FOR_RUN(j)                                                                                     \
      items[j] = rows[j].FIELD;                                                                    \
    OTHERS##_run(env, first, rows);                                                                \
    COLUMN##_run(env, first, items);                                                               \
  }

// Fills LEN elements from the last to the first.
#define BACKWARD_SINK(NAME, T, POINTER, LEN)                                                       \
  INLINE void NAME(Env *env, ulong index, T item) { POINTER[LEN - 1 - index] = item; }             \
  STORE_BY_ITEMS(NAME, T)

// Drops what would lie past LEN elements.
#define CLIPPED_SINK(NAME, T, POINTER, LEN)                                                        \
  INLINE void NAME(Env *env, ulong index, T item) {                                                \
    if (index < LEN)                                                                               \
      POINTER[index] = item;                                                                       \
  }                                                                                                \
  STORE_BY_ITEMS(NAME, T)

// Takes pairs of a place among LEN elements and a value for it.
#define PLACED_SINK(NAME, Pair, POINTER, LEN)                                                      \
  INLINE void NAME(Env *env, ulong index, Pair pair) {                                             \
    if (pair.f0 < LEN)                                                                             \
      POINTER[pair.f0] = pair.f1;                                                                  \
  }                                                                                                \
  STORE_BY_ITEMS(NAME, Pair)

// The function that faults if `count` items do not fit in ROOM.
#define ROOM_CHECK(NAME, ROOM, SITE)                                                               \
  INLINE void NAME(Env *env, ulong count) {                                                        \
    if (count > ROOM)                                                                              \
      raise_fault_with(env, SITE, count, ROOM);                                                    \
  }

// Each item is the lesser of two lengths, which is a fault unless they are equal.
#define SHORTER_STAGE(NAME, LEFT, RIGHT, SITE)                                                     \
  COMPUTED_STAGE(                                                                                  \
      NAME, ulong,                                                                                 \
      (LEFT == RIGHT ? (void)0 : raise_fault_with(env, SITE, LEFT, RIGHT), min(LEFT, RIGHT)))

// Gives what FUNCTION makes of each item to SINK. After a fault that is zero.
#define MAP_SINK(NAME, In, Out, FUNCTION, SINK)                                                    \
  INLINE void NAME(Env *env, ulong index, In item) {                                               \
    Out mapped = ZERO_OF(Out);                                                                     \
    if (!env->faulted)                                                                             \
      mapped = FUNCTION(env, item);                                                                \
    SINK(env, index, mapped);                                                                      \
  }                                                                                                \
  STORE_BY_ITEMS(NAME, In)
