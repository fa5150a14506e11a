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

#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

// What a call tells the host. A result of any type follows at REPORT_VALUE.
typedef struct {
  uint fault;
  ulong count;
} Report;
#define REPORT_VALUE(Type) ((global Type *)((global uchar *)env->report + 128))

// `aligned` says that every streamed slice starts on a multiple of 16 bytes.
#define ENV_MEMBERS                                                                                \
  global Report *report;                                                                           \
  bool faulted;                                                                                    \
  bool aligned;

#define OPEN_ENV                                                                                   \
  Env state;                                                                                       \
  Env *env = &state;                                                                               \
  state.report = report;                                                                           \
  state.faulted = false;                                                                           \
  ENV_INITIALIZERS                                                                                 \
  state.aligned = ENV_ADDRESSES % 16 == 0

// The first fault of a call is the one that the host sees.
#define raise_fault(env, code)                                                                     \
  ((void)atomic_cmpxchg(&(env)->report->fault, 0u, (uint)(code)), (void)((env)->faulted = true))
