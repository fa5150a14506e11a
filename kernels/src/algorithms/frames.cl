// The stages and the sink of shaped views.
//
// Expects: sequence.cl. SHAPE, STRIDES, MAGICS and SHIFTS are arrays of N `ulong`s, which
// `shaped/frame.rs` and `divisor.rs` explain. Strides wrap, so that they can step back.

#define FOR_AXES(axis, N) UNROLL for (uint axis = 0; axis < N; axis++)

// An engine that walks a shape says where it is. Through stages that pass their index on, the
// compiler sees that this holds, and drops the other way.
#define IS_KNOWN(index) (env->knows_place && (index) == env->known_index)

// Whether a coordinate of a captured view is below its length. The engine's own needs no test.
#define IS_BELOW(index, axis, len)                                                                 \
  ((env->views_fit && (index) == env->known_place[axis]) || (index) < (len))

// NAME_place gives the coordinates of `index`. The last varies fastest.
#define PLACE_OF(NAME, N, SHAPE, MAGICS, SHIFTS)                                                   \
  INLINE void NAME##_place(Env *env, ulong index, ulong *place) {                                  \
    if (IS_KNOWN(index)) {                                                                         \
      FOR_AXES(axis, N) {                                                                          \
        place[axis] = env->known_place[axis];                                                      \
      }                                                                                            \
      return;                                                                                      \
    }                                                                                              \
    UNROLL for (uint axis = N - 1; axis > 0; axis--) {                                             \
      const ulong rest = mul_hi(2 * index, MAGICS.item[axis]) >> SHIFTS.item[axis];                \
      place[axis] = index - rest * SHAPE.item[axis];                                               \
      index = rest;                                                                                \
    }                                                                                              \
    place[0] = index;                                                                              \
  }

// NAME_offset gives the position in the view's source of its item at `index`.
#define OFFSET_OF(NAME, N, SHAPE, MAGICS, SHIFTS, STRIDES, START, IS_DENSE)                        \
  PLACE_OF(NAME, N, SHAPE, MAGICS, SHIFTS)                                                         \
  INLINE ulong NAME##_offset(Env *env, ulong index) {                                              \
    if (!IS_KNOWN(index) && IS_DENSE)                                                              \
      return START + index;                                                                        \
    ulong place[N], offset = START;                                                                \
    NAME##_place(env, index, place);                                                               \
    FOR_AXES(axis, N) {                                                                            \
      offset += place[axis] * STRIDES.item[axis];                                                  \
    }                                                                                              \
    return offset;                                                                                 \
  }

#define INDICES_STAGE(NAME, T, N, SHAPE, MAGICS, SHIFTS)                                           \
  PLACE_OF(NAME, N, SHAPE, MAGICS, SHIFTS)                                                         \
  INLINE bool NAME(Env *env, ulong index, T *item) {                                               \
    ulong place[N];                                                                                \
    NAME##_place(env, index, place);                                                               \
    FOR_AXES(axis, N) {                                                                            \
      item->item[axis] = place[axis];                                                              \
    }                                                                                              \
    return true;                                                                                   \
  }                                                                                                \
  RUN_BY_ITEMS(NAME, T)

#define FRAME_STAGE(NAME, T, SOURCE, N, SHAPE, MAGICS, SHIFTS, STRIDES, START, IS_DENSE)           \
  OFFSET_OF(NAME, N, SHAPE, MAGICS, SHIFTS, STRIDES, START, IS_DENSE)                              \
  REINDEX_STAGE(NAME, T, SOURCE, NAME##_offset(env, index))

#define FRAME_SINK(NAME, T, SINK, N, SHAPE, MAGICS, SHIFTS, STRIDES, START, IS_DENSE)              \
  OFFSET_OF(NAME, N, SHAPE, MAGICS, SHIFTS, STRIDES, START, IS_DENSE)                              \
  INLINE void NAME(Env *env, ulong index, T item) { SINK(env, NAME##_offset(env, index), item); }  \
  STORE_BY_ITEMS(NAME, T)

// The item of SOURCE at a position, for a closure.
#define ITEM_AT(NAME, T, SOURCE)                                                                   \
  INLINE T NAME(Env *env, ulong position) {                                                        \
    T item;                                                                                        \
    SOURCE(env, position, &item);                                                                  \
    return item;                                                                                   \
  }
