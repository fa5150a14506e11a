// The base sub-group functions, on the extended types too: queries, barrier, all, any, broadcast,
// and reduce and scans for add, min and max. Every lane must reach each call.
//
// Expects: fold.cl.

#if CLKIT_NATIVE
#define CLKIT_BASE CLKIT_BUILT_IN
#else
#define CLKIT_BASE CLKIT_STAND_IN
#endif

#if CLKIT_NATIVE && defined(cl_khr_subgroup_extended_types) && !defined(CLKIT_FILL_EXTENDED_TYPES)
#define CLKIT_EXTENDED CLKIT_BUILT_IN
#else
#define CLKIT_EXTENDED CLKIT_STAND_IN
#endif

CLKIT_INLINE uint clkit_get_max_sub_group_size(clkit_sub_group sg) {
  (void)sg;
  return CLKIT_SUB_GROUP_SIZE;
}

CLKIT_INLINE uint clkit_get_enqueued_num_sub_groups(clkit_sub_group sg) {
#if __OPENCL_C_VERSION__ < 200
  return sg.count;
#else
  (void)sg;
  const size_t items =
      get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
  return CLKIT_BASE(get_enqueued_num_sub_groups(),
                    (uint)(items + CLKIT_SUB_GROUP_SIZE - 1) / CLKIT_SUB_GROUP_SIZE);
#endif
}

// sub_group_barrier, for the kinds of memory in `flags`.
CLKIT_OVERLOAD void clkit_sub_group_fence(cl_mem_fence_flags flags) {
#if CLKIT_NATIVE
  sub_group_barrier(flags);
#elif CLKIT_PTX
  (void)flags; // The instruction orders every kind of memory among the lanes.
  const uint lanes = clkit_all_lanes(clkit_make_sub_group(0));
  __asm__ volatile("bar.warp.sync %0;" : : "r"(lanes) : "memory");
#else
  barrier(flags);
#endif
}

#if __OPENCL_C_VERSION__ >= 200 && !CLKIT_PTX
CLKIT_OVERLOAD void clkit_sub_group_fence(cl_mem_fence_flags flags, memory_scope scope) {
#if CLKIT_NATIVE
  sub_group_barrier(flags, scope);
#else
  work_group_barrier(flags, scope);
#endif
}
#endif

// Unlike the functions, a macro hands constants on as constants.
#if defined(CLKIT_QUIRK_BARRIERS_NEED_CONSTANTS) && CLKIT_NATIVE
#define clkit_sub_group_fence sub_group_barrier
#elif defined(CLKIT_QUIRK_BARRIERS_NEED_CONSTANTS) && __OPENCL_C_VERSION__ >= 200
#define clkit_sub_group_fence work_group_barrier
#elif defined(CLKIT_QUIRK_BARRIERS_NEED_CONSTANTS)
#define clkit_sub_group_fence barrier
#endif

CLKIT_INLINE int clkit_sub_group_all(clkit_sub_group sg, int predicate) {
  return CLKIT_BASE(sub_group_all(predicate), !clkit_vote(sg, clkit_all_lanes(sg), !predicate));
}

CLKIT_INLINE int clkit_sub_group_any(clkit_sub_group sg, int predicate) {
  return CLKIT_BASE(sub_group_any(predicate), !!clkit_vote(sg, clkit_all_lanes(sg), predicate));
}

#define CLKIT_DEFINE_BROADCAST(T, PICK)                                                            \
  CLKIT_OVERLOAD T clkit_sub_group_broadcast(clkit_sub_group sg, T x, uint lane) {                 \
    return PICK(sub_group_broadcast(x, lane), clkit_exchange(sg, clkit_all_lanes(sg), x, lane));   \
  }
#define CLKIT_DEFINE_VECTOR_BROADCAST(V, T, N) CLKIT_DEFINE_BROADCAST(V, CLKIT_EXTENDED)

#define CLKIT_DEFINE_UNIFORM_FOLD(T, PICK, name, op, kind)                                         \
  CLKIT_OVERLOAD T clkit_##name(clkit_sub_group sg, T x) {                                         \
    return PICK(name(x), clkit_fold(sg, x, op, kind, CLKIT_SUB_GROUP_SIZE, true));                 \
  }
#define CLKIT_DEFINE_UNIFORM_FOLDS(T, PICK, suffix, op)                                            \
  CLKIT_DEFINE_UNIFORM_FOLD(T, PICK, sub_group_reduce##suffix, op, CLKIT_REDUCE)                   \
  CLKIT_DEFINE_UNIFORM_FOLD(T, PICK, sub_group_scan_inclusive##suffix, op, CLKIT_INCLUSIVE)        \
  CLKIT_DEFINE_UNIFORM_FOLD(T, PICK, sub_group_scan_exclusive##suffix, op, CLKIT_EXCLUSIVE)
#define CLKIT_DEFINE_BASE(T, PICK)                                                                 \
  CLKIT_DEFINE_BROADCAST(T, PICK)                                                                  \
  CLKIT_DEFINE_UNIFORM_FOLDS(T, PICK, _add, CLKIT_ADD)                                             \
  CLKIT_DEFINE_UNIFORM_FOLDS(T, PICK, _min, CLKIT_MIN)                                             \
  CLKIT_DEFINE_UNIFORM_FOLDS(T, PICK, _max, CLKIT_MAX)

CLKIT_WIDE_INTEGERS(CLKIT_DEFINE_BASE, CLKIT_BASE)
CLKIT_FLOATS(CLKIT_DEFINE_BASE, CLKIT_BASE)
CLKIT_NARROW_INTEGERS(CLKIT_DEFINE_BASE, CLKIT_EXTENDED)
CLKIT_SCALARS(CLKIT_VECTORS, CLKIT_DEFINE_VECTOR_BROADCAST)
