// The atomic operations on one number type of 32 or 64 bits. Each returns the previous value.
//
// Expects METHOD(name), which makes a function's name; the types SELF and SELF_UNSIGNED; and
// SELF_BITS and SELF_IS_FLOAT.

#if SELF_BITS == 32
#define BUILT_IN(name) atomic_##name
#else
#define BUILT_IN(name) atom_##name
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
#endif

#define BITS_AT(place) ((volatile global SELF_UNSIGNED *)(place))
#define TO_BITS PASTE(as_, SELF_UNSIGNED)
#define FROM_BITS PASTE(as_, SELF)

// OpenCL 1.2 has no atomic load.
INLINE SELF METHOD(load)(global SELF *place) {
  return FROM_BITS(BUILT_IN(add)(BITS_AT(place), (SELF_UNSIGNED)0));
}

INLINE SELF METHOD(swap)(global SELF *place, SELF x) {
  return FROM_BITS(BUILT_IN(xchg)(BITS_AT(place), TO_BITS(x)));
}

INLINE SELF METHOD(compare_and_swap)(global SELF *place, SELF current, SELF x) {
  return FROM_BITS(BUILT_IN(cmpxchg)(BITS_AT(place), TO_BITS(current), TO_BITS(x)));
}

// Tries `update`, an expression in `old` and `x`, until nothing came in between. The first attempt
// guesses zero, and so doubles as the load.
#define BY_RETRYING(function, update)                                                              \
  INLINE SELF function(global SELF *place, SELF x) {                                               \
    SELF old = 0;                                                                                  \
    for (;;) {                                                                                     \
      SELF found = METHOD(compare_and_swap)(place, old, update);                                   \
      if (TO_BITS(found) == TO_BITS(old))                                                          \
        return old;                                                                                \
      old = found;                                                                                 \
    }                                                                                              \
  }

#define DIRECTLY(function, built_in)                                                               \
  INLINE SELF function(global SELF *place, SELF x) { return built_in(place, x); }

#if SELF_IS_FLOAT
BY_RETRYING(METHOD(fetch_add), old + x)
BY_RETRYING(METHOD(fetch_sub), old - x)
BY_RETRYING(METHOD(fetch_min), (x < old || isnan(old)) ? x : old)
BY_RETRYING(METHOD(fetch_max), (x > old || isnan(old)) ? x : old)
#else
DIRECTLY(METHOD(fetch_add), BUILT_IN(add))
DIRECTLY(METHOD(fetch_sub), BUILT_IN(sub))
#if SELF_BITS == 32 || defined(cl_khr_int64_extended_atomics)
DIRECTLY(METHOD(fetch_min), BUILT_IN(min))
DIRECTLY(METHOD(fetch_max), BUILT_IN(max))
DIRECTLY(METHOD(fetch_and), BUILT_IN(and))
DIRECTLY(METHOD(fetch_or), BUILT_IN(or))
DIRECTLY(METHOD(fetch_xor), BUILT_IN(xor))
#else
BY_RETRYING(METHOD(fetch_min), min(old, x))
BY_RETRYING(METHOD(fetch_max), max(old, x))
BY_RETRYING(METHOD(fetch_and), (old & x))
BY_RETRYING(METHOD(fetch_or), old | x)
BY_RETRYING(METHOD(fetch_xor), old ^ x)
#endif
#endif

#undef BUILT_IN
#undef BITS_AT
#undef TO_BITS
#undef FROM_BITS
#undef BY_RETRYING
#undef DIRECTLY
