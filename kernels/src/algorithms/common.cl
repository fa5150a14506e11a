// The start of every generated program.
//
// The generator goes on to define the element types, `Env`, which holds all that closures and
// sequences were given by the host, and ENV_PARAMETERS, ENV_INITIALIZERS and ENV_ADDRESSES. It
// starts each kernel's parameters with ENV_PARAMETERS, and its body with OPEN_ENV.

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
// For a large function of the `cpu` strategy that gains nothing from being inlined.
#ifdef CLKIT_QUIRK_SLOW_OVER_INLINED_CODE
#define BULKY static __attribute__((noinline, unused))
#else
#define BULKY INLINE
#endif
#define ZERO_OF(Type) (((struct { Type value; }){}).value)
// Mesa aborts on a `do` loop that has one of these pragmas.
#define NO_UNROLL _Pragma("unroll 1")
#define NO_VECTORS _Pragma("clang loop vectorize(disable)")
#ifdef QUICK_BUILD
#define UNROLL NO_UNROLL
#define UNROLL_PARTLY NO_UNROLL
#else
#define UNROLL _Pragma("unroll")
#define UNROLL_PARTLY _Pragma("unroll 8")
#endif
// For a CPU's loop over this type that gains from vectors, as those over wide types do not. It must
// not add floats up, whose order would then change.
#ifdef CLKIT_QUIRK_VECTORISES_ONLY_WHEN_TOLD
#define PRAGMA(text) _Pragma(#text)
#define IN_VECTORS(Type)                                                                           \
  PRAGMA(clang loop vectorize_width(sizeof(Type) < 4 ? 16 : sizeof(Type) <= 8 ? 8 : 1))
#else
#define IN_VECTORS(Type)
#endif
#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

// Groups that wait for each other leave memory idle, unless each first asks for the tile of one
// that starts so much later.
#define TILES_AHEAD 64

// Asks the last cache for memory that will be read soon. The whole group calls it, unless each
// work-item has its own place in a shape.
#ifdef CLKIT_QUIRK_PREFETCHES_TILES
#define prefetch_bytes(start, bytes)                                                               \
  NO_UNROLL for (uint byte = KNOWS_PLACE(env) ? 0 : get_local_id(0) * 64;                          \
                 byte < CLKIT_PTX * (bytes);                                                       \
                 byte += get_local_size(0) *                                                       \
                         64) __asm__ volatile("prefetch.global.L2 [%0];" : :                       \
                                              "l"((global const uchar *)(start) + byte))
#elif defined(CLKIT_QUIRK_HOST_BUILTINS)
#define prefetch_bytes(start, bytes)                                                               \
  for (uint byte = 0; get_local_size(0) == 1 && byte < (bytes); byte += 64)                        \
  __builtin_prefetch((global const uchar *)(start) + byte)
#else
#define prefetch_bytes(start, bytes) ((void)0)
#endif

// What `boxes.cl` tells the stages of `frames.cl`. A quiet fault is noted, and not reported.
#ifdef MOST_AXES
#define FRAME_MEMBERS                                                                              \
  bool is_quiet, knows_place, views_fit;                                                           \
  ulong known_index, known_place[MOST_AXES];
#define OPEN_FRAMES state.is_quiet = state.knows_place = state.views_fit = false;
#define IS_QUIET(env) (env)->is_quiet
#define KNOWS_PLACE(env) (env)->knows_place
#else
#define FRAME_MEMBERS
#define OPEN_FRAMES
#define IS_QUIET(env) false
#define KNOWS_PLACE(env) false
#endif

// `aligned` says that every streamed slice starts on a multiple of 16 bytes.
#define ENV_MEMBERS                                                                                \
  bool faulted;                                                                                    \
  bool aligned;                                                                                    \
  FRAME_MEMBERS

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
  state.faulted = false;                                                                           \
  OPEN_FRAMES                                                                                      \
  ENV_INITIALIZERS                                                                                 \
  state.aligned = ENV_ADDRESSES % 16 == 0

// The first fault of a call, or of a batch, is the one that the host sees. Work-items settle which
// that is in `claim`, which is the report itself unless that lies in host memory.
#ifdef CAN_FAULT
#define SITE_IN(report) ((global uint *)((report) + REPORT_SITE))
#define claims_fault(env, site)                                                                    \
  ((env)->faulted = true,                                                                          \
   !IS_QUIET(env) && atomic_cmpxchg(SITE_IN((env)->claim), 0u, (uint)(site)) == 0)
#ifdef CLKIT_QUIRK_STORES_TO_THE_HOST
#define is_first_fault(env, site)                                                                  \
  (claims_fault(env, site) && (*SITE_IN((env)->report) = (site), true))
#else
#define is_first_fault claims_fault
#endif
#define raise_fault(env, site) ((void)is_first_fault(env, site))
#define raise_fault_with(env, site, first, second)                                                 \
  ((void)(is_first_fault(env, site) &&                                                             \
          ((env)->report[REPORT_VALUES] = (first), (env)->report[REPORT_VALUES + 1] = (second))))
#else
#define raise_fault(env, site) ((void)((env)->faulted = true))
#define raise_fault_with(env, site, first, second) raise_fault(env, site)
#endif
