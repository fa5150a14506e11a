// The handle through which a work-item names its sub-group, and the queries on it.
//
// Expects: CLKIT_NATIVE, CLKIT_PTX and CLKIT_EMULATED, one of them 1 and the others 0;
// CLKIT_SUB_GROUP_SIZE, a power of two up to 64; CLKIT_MAX_GROUP_SIZE, the most work-items that a
// work-group will hold.

#define CLKIT_INLINE static inline __attribute__((always_inline, unused))
#if CLKIT_NATIVE && defined(CLKIT_QUIRK_BUILT_INS_NEED_INLINING)
#define CLKIT_RETURNS_STRUCT CLKIT_INLINE
#else
// Forcing a function that returns a struct inline leaves an intrinsic that Oclgrind cannot run.
#define CLKIT_RETURNS_STRUCT static inline __attribute__((unused))
#endif

#if CLKIT_NATIVE && defined(cl_khr_subgroups) && __OPENCL_C_VERSION__ >= 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if CLKIT_NATIVE && defined(cl_intel_required_subgroup_size)
#define CLKIT_KERNEL_ATTRIBUTES __attribute__((intel_reqd_sub_group_size(CLKIT_SUB_GROUP_SIZE)))
#else
#define CLKIT_KERNEL_ATTRIBUTES
#endif

// On AMD's GPUs a sub-group is 32 neighbouring lanes of a wave, which may have 64. The driver's
// built-ins span the wave, so of all the functions only the primitives are right in such a half.
#if CLKIT_NATIVE && defined(CLKIT_QUIRK_AMDGCN_BUILTINS) && CLKIT_SUB_GROUP_SIZE == 32
#define CLKIT_IN_WAVES 1
#else
#define CLKIT_IN_WAVES 0
#endif

// A set of lanes, one bit each.
#if CLKIT_SUB_GROUP_SIZE > 32
typedef ulong clkit_lanes;
#else
typedef uint clkit_lanes;
#endif

// The fields are private. After inlining, those that a kernel does not use cost nothing.
typedef struct {
#if CLKIT_EMULATED
  local ulong *slots; // One for each lane of this sub-group.
#endif
  clkit_lanes chosen; // The lanes that clkit_sub_group_where kept.
  uint flagged;       // Whether it made this handle, so that every lane reaches each call.
  uint id, lane, size, count;
} clkit_sub_group;

CLKIT_INLINE uint clkit_local_linear_id(void) {
  return (uint)get_local_id(0) +
         (uint)get_local_size(0) *
             ((uint)get_local_id(1) + (uint)get_local_size(1) * (uint)get_local_id(2));
}

CLKIT_INLINE uint clkit_local_linear_size(void) {
  return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

CLKIT_RETURNS_STRUCT clkit_sub_group clkit_make_sub_group(local ulong *slots) {
  clkit_sub_group sg;
  sg.chosen = ~(clkit_lanes)0;
  sg.flagged = 0;
#if CLKIT_NATIVE && !CLKIT_IN_WAVES
  sg.id = get_sub_group_id();
  sg.lane = get_sub_group_local_id();
  sg.size = get_sub_group_size();
  sg.count = get_num_sub_groups();
#else
  const uint item = clkit_local_linear_id(), items = clkit_local_linear_size();
  sg.id = item / CLKIT_SUB_GROUP_SIZE;
  sg.lane = item % CLKIT_SUB_GROUP_SIZE;
  sg.size = min(items - sg.id * CLKIT_SUB_GROUP_SIZE, (uint)CLKIT_SUB_GROUP_SIZE);
  sg.count = (items + CLKIT_SUB_GROUP_SIZE - 1) / CLKIT_SUB_GROUP_SIZE;
#endif
#if CLKIT_EMULATED
  sg.slots = slots + sg.id * CLKIT_SUB_GROUP_SIZE;
#else
  (void)slots;
#endif
  return sg;
}

// Declares the handle `name`. It must stand in the outermost scope of a kernel.
#if CLKIT_EMULATED
#define CLKIT_SUB_GROUP(name)                                                                      \
  local ulong name##_slots[CLKIT_MAX_GROUP_SIZE];                                                  \
  __attribute__((unused)) const clkit_sub_group name = clkit_make_sub_group(name##_slots)
#else
#define CLKIT_SUB_GROUP(name)                                                                      \
  __attribute__((unused)) const clkit_sub_group name = clkit_make_sub_group(0)
#endif

CLKIT_INLINE uint clkit_get_sub_group_id(clkit_sub_group sg) { return sg.id; }
CLKIT_INLINE uint clkit_get_sub_group_local_id(clkit_sub_group sg) { return sg.lane; }
CLKIT_INLINE uint clkit_get_sub_group_size(clkit_sub_group sg) { return sg.size; }
CLKIT_INLINE uint clkit_get_num_sub_groups(clkit_sub_group sg) { return sg.count; }
