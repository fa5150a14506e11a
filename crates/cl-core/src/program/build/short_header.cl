// The built-ins that generated programs call, declared as clang's opencl-c.h declares them.
//
// A name comes with all its overloads for scalars other than `half`, so a call either means what it
// does with that header, or does not compile. No other source has macros that start with `STD_`.

// clang-format off
#define STD_CONST __attribute__((overloadable, const))
#define STD_OF_1(name, T) T STD_CONST name(T);
#define STD_OF_2(name, T) T STD_CONST name(T, T);
#define STD_OF_3(name, T) T STD_CONST name(T, T, T);
#define STD_TEST(name, T) int STD_CONST name(T);

#define STD_SIGNS(form, name, T) form(name, T) form(name, u##T)
#define STD_INTEGERS(form, name)                                                                   \
  STD_SIGNS(form, name, char) STD_SIGNS(form, name, short)                                         \
  STD_SIGNS(form, name, int) STD_SIGNS(form, name, long)
#ifdef cl_khr_fp64
#define STD_FLOATS(form, name) form(name, float) form(name, double)
#else
#define STD_FLOATS(form, name) form(name, float)
#endif
#define STD_NUMBERS(form, name) STD_INTEGERS(form, name) STD_FLOATS(form, name)

uint STD_CONST get_work_dim(void);
size_t STD_CONST get_global_id(uint), STD_CONST get_global_size(uint);
size_t STD_CONST get_local_id(uint), STD_CONST get_local_size(uint);
size_t STD_CONST get_group_id(uint), STD_CONST get_num_groups(uint);
void __attribute__((overloadable, convergent)) barrier(cl_mem_fence_flags);
void __attribute__((overloadable)) mem_fence(cl_mem_fence_flags);

STD_NUMBERS(STD_OF_2, min) STD_NUMBERS(STD_OF_2, max) STD_NUMBERS(STD_OF_3, clamp)

STD_INTEGERS(STD_OF_1, clz) STD_INTEGERS(STD_OF_1, popcount)
STD_INTEGERS(STD_OF_2, add_sat) STD_INTEGERS(STD_OF_2, sub_sat)
STD_INTEGERS(STD_OF_2, mul_hi) STD_INTEGERS(STD_OF_2, rotate)

#define STD_MAGNITUDES(T)                                                                          \
  u##T STD_CONST abs(T), STD_CONST abs(u##T);                                                      \
  u##T STD_CONST abs_diff(T, T), STD_CONST abs_diff(u##T, u##T);
STD_MAGNITUDES(char) STD_MAGNITUDES(short) STD_MAGNITUDES(int) STD_MAGNITUDES(long)

#define STD_UPSAMPLE(T, Wide)                                                                      \
  Wide STD_CONST upsample(T, u##T);                                                                \
  u##Wide STD_CONST upsample(u##T, u##T);
STD_UPSAMPLE(char, short) STD_UPSAMPLE(short, int) STD_UPSAMPLE(int, long)

#define STD_MATH(unused, T)                                                                        \
  STD_OF_1(acos, T) STD_OF_1(acosh, T) STD_OF_1(asin, T) STD_OF_1(asinh, T)                        \
  STD_OF_1(atan, T) STD_OF_1(atanh, T) STD_OF_1(cbrt, T) STD_OF_1(ceil, T)                         \
  STD_OF_1(cos, T) STD_OF_1(cosh, T) STD_OF_1(exp, T) STD_OF_1(exp2, T)                            \
  STD_OF_1(expm1, T) STD_OF_1(fabs, T) STD_OF_1(floor, T) STD_OF_1(log, T)                         \
  STD_OF_1(log10, T) STD_OF_1(log1p, T) STD_OF_1(log2, T) STD_OF_1(rint, T)                        \
  STD_OF_1(round, T) STD_OF_1(sin, T) STD_OF_1(sinh, T) STD_OF_1(sqrt, T)                          \
  STD_OF_1(tan, T) STD_OF_1(tanh, T) STD_OF_1(trunc, T)                                            \
  STD_OF_2(atan2, T) STD_OF_2(copysign, T) STD_OF_2(fmax, T) STD_OF_2(fmin, T)                     \
  STD_OF_2(fmod, T) STD_OF_2(hypot, T) STD_OF_2(pow, T) STD_OF_3(fma, T)                           \
  STD_TEST(isfinite, T) STD_TEST(isinf, T) STD_TEST(isnan, T) STD_TEST(isnormal, T)                \
  STD_TEST(signbit, T)
STD_FLOATS(STD_MATH, )

#define STD_ATOMIC(name, T, values)                                                                \
  T __attribute__((overloadable)) name(volatile global T * values(T));                             \
  T __attribute__((overloadable)) name(volatile local T * values(T));
#define STD_AND_0(T)
#define STD_AND_1(T) , T
#define STD_AND_2(T) , T, T
#define STD_ATOMICS(prefix, T)                                                                     \
  STD_ATOMIC(prefix##inc, T, STD_AND_0) STD_ATOMIC(prefix##dec, T, STD_AND_0)                      \
  STD_ATOMIC(prefix##add, T, STD_AND_1) STD_ATOMIC(prefix##sub, T, STD_AND_1)                      \
  STD_ATOMIC(prefix##min, T, STD_AND_1) STD_ATOMIC(prefix##max, T, STD_AND_1)                      \
  STD_ATOMIC(prefix##and, T, STD_AND_1) STD_ATOMIC(prefix##or, T, STD_AND_1)                       \
  STD_ATOMIC(prefix##xor, T, STD_AND_1) STD_ATOMIC(prefix##xchg, T, STD_AND_1)                     \
  STD_ATOMIC(prefix##cmpxchg, T, STD_AND_2)
STD_SIGNS(STD_ATOMICS, atomic_, int) STD_ATOMIC(atomic_xchg, float, STD_AND_1)
STD_SIGNS(STD_ATOMICS, atom_, int) STD_SIGNS(STD_ATOMICS, atom_, long)
