// Supplies a function that libclc 22 calls from `fma`, `sin`, `cos` and `tan` of `float`, but
// lacks.
//
// Mesa gives it an empty body in a kernel that does not call it, so an argument of each of those
// built-ins goes through it. A program with a user's own kernels, which has no OPEN_ENV, does
// without.

#if defined(CLKIT_QUIRK_LIBRARY_LACKS_A_FUNCTION) && defined(OPEN_ENV)
__attribute__((overloadable, noinline, optnone)) float
__clc_flush_denormal_if_not_supported(float x) {
  return x;
}
#define rust_linked(x) __clc_flush_denormal_if_not_supported(x)
#else
#define rust_linked(x) (x)
#endif
