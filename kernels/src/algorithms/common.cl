// The start of every generated program.
//
// The generator goes on to define the FAULT_* codes, the element types, `Env`, which holds all that
// closures and sequences were given by the host, and ENV_PARAMETERS, ENV_INITIALIZERS and
// ENV_ADDRESSES. A kernel's parameters start with ENV_PARAMETERS, and its body with OPEN_ENV.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#ifdef CLKIT_QUIRK_INTERPRETS_KERNELS
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline, unused))
#endif
#define ZERO_OF(Type) (((struct { Type value; }){}).value)
#define NO_UNROLL _Pragma("unroll 1")
#ifdef QUICK_BUILD
#define UNROLL NO_UNROLL
#define UNROLL_PARTLY NO_UNROLL
#else
#define UNROLL _Pragma("unroll")
#define UNROLL_PARTLY _Pragma("unroll 8")
#endif
#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

// What a call tells the host.
typedef struct {
  uint fault;
  ulong count;
} Report;

// Where a call's one result goes: behind the report, or into the caller's buffer.
#define RESULT_PARAMETERS global uchar *result, ulong result_offset
#define RESULT_ARGUMENTS result, result_offset
#define RESULT(Type) (*(global Type *)(result + result_offset))

// `aligned` says that every streamed slice starts on a multiple of 16 bytes.
#define ENV_MEMBERS                                                                                \
  global Report *report;                                                                           \
  bool faulted;                                                                                    \
  bool aligned;

// PoCL takes its sound way of running a work-group for a kernel that has a barrier in a loop with
// two exits. This loop never runs, since launches have one dimension.
#ifdef CLKIT_QUIRK_MISCOMPILES_BARRIERS
#define SAVE_BARRIERS                                                                              \
  for (uint turn = 0; GROUP > 1 && turn < get_group_id(1); turn++) {                               \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (turn == get_group_id(2))                                                                   \
      break;                                                                                       \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  }
#else
#define SAVE_BARRIERS
#endif

// A driver that `repeats_groups_of_one` does so only where it knows all work-items to take the same
// way, which this test that never holds hides from it.
#define OPEN_ENV                                                                                   \
  if (CPU && get_local_id(0) > 0)                                                                  \
    return;                                                                                        \
  SAVE_BARRIERS                                                                                    \
  Env state;                                                                                       \
  Env *env = &state;                                                                               \
  state.report = report;                                                                           \
  state.faulted = false;                                                                           \
  ENV_INITIALIZERS                                                                                 \
  state.aligned = ENV_ADDRESSES % 16 == 0

// The first fault of a call is the one that the host sees.
#define raise_fault(env, code)                                                                     \
  ((void)atomic_cmpxchg(&(env)->report->fault, 0u, (uint)(code)), (void)((env)->faulted = true))
