// The sink of `for_each`, which calls FUNCTION with each item.
//
// Expects: sequence.cl.

// After a fault, an item may be the zero that stands in for a missing value.
#define EFFECT_SINK(NAME, T, FUNCTION)                                                             \
  INLINE void NAME(Env *env, ulong index, T item) {                                                \
    if (!env->faulted)                                                                             \
      FUNCTION(env, item);                                                                         \
  }                                                                                                \
  STORE_BY_ITEMS(NAME, T)
