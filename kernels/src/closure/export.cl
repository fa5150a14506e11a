// Starts a closure that a user's kernel calls, where common.cl would claim too many names. The
// generator takes the macros back after the function.
//
// Expects: Env, as a macro for a name of this closure's own.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define INLINE static inline __attribute__((unused))
#define raise_fault(env, site) ((void)((env)->faulted = true))
#define raise_fault_with(env, site, first, second) raise_fault(env, site)
