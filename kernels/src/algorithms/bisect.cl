// The stage that makes a binary search for each needle of SOURCE, among LEN elements.
//
// Expects: sequence.cl. A search starts from a State of zero, and each of its steps is
// `State NARROW(env, State, ulong reach, Needle)`. The reaches add up to LEN.
//
// The steps depend on LEN alone. So work-items never diverge, and the searches of a run go in lock
// step, which lets their reads overlap.

#define FOR_REACHES(reach, LEN)                                                                    \
  for (ulong left = LEN, reach; reach = left - left / 2, left > 0; left /= 2)

#define BISECT_STAGE(NAME, Needle, State, SOURCE, NARROW, LEN)                                     \
  AHEAD(NAME, )                                                                                    \
  INLINE bool NAME(Env *env, ulong index, State *state) {                                          \
    Needle needle;                                                                                 \
    const bool kept = SOURCE(env, index, &needle);                                                 \
    *state = ZERO_OF(State);                                                                       \
    FOR_REACHES(reach, (kept ? LEN : 0)) {                                                         \
      if (!env->faulted)                                                                           \
        *state = NARROW(env, *state, reach, needle);                                               \
    }                                                                                              \
    return kept;                                                                                   \
  }                                                                                                \
  INLINE uint NAME##_run(Env *env, ulong first, State *states) {                                   \
    Needle needles[RUN];                                                                           \
    const uint kept = SOURCE##_run(env, first, needles);                                           \
    FOR_RUN(j)                                                                                     \
      states[j] = ZERO_OF(State);                                                                  \
    FOR_REACHES(reach, LEN) {                                                                      \
      FOR_RUN(j)                                                                                   \
        if (HAS_BIT(kept, j) && !env->faulted)                                                     \
          states[j] = NARROW(env, states[j], reach, needles[j]);                                   \
    }                                                                                              \
    return kept;                                                                                   \
  }
