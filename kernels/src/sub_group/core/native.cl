// The sub-group primitives from the driver's built-ins. One that the driver lacks is made from the
// base set, and then every lane must reach the call.
//
// Expects: handle.cl. CLKIT_FILL_<FAMILY>, if defined, rules out the built-ins of that family.

#if defined(cl_khr_subgroup_shuffle) && !defined(CLKIT_FILL_SHUFFLE)
#define CLKIT_NATIVE_SHUFFLE sub_group_shuffle
#elif defined(cl_intel_subgroups) && !defined(CLKIT_FILL_INTEL_SHUFFLE)
#define CLKIT_NATIVE_SHUFFLE intel_sub_group_shuffle
#endif

#if defined(cl_khr_subgroup_ballot) && !defined(CLKIT_FILL_BALLOT)
#define CLKIT_NATIVE_BALLOT sub_group_ballot
#endif

CLKIT_INLINE void clkit_sub_group_barrier(clkit_sub_group sg) {
  (void)sg;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE clkit_lanes clkit_poll_lanes(clkit_sub_group sg, int predicate) {
#if CLKIT_IN_WAVES
  (void)sg;
  const int not_equal = 33; // LLVM's number for that comparison.
  return (uint)(__builtin_amdgcn_uicmp(predicate, 0, not_equal) >> (get_sub_group_local_id() & 32));
#elif defined(CLKIT_NATIVE_BALLOT)
  (void)sg;
  const uint4 votes = CLKIT_NATIVE_BALLOT(predicate);
  return (clkit_lanes)upsample(votes.y, votes.x);
#else
  return sub_group_reduce_add((clkit_lanes)(predicate != 0) << sg.lane);
#endif
}

CLKIT_INLINE uint clkit_sub_group_shuffle_uint(clkit_sub_group sg, uint x, uint lane) {
  lane %= CLKIT_SUB_GROUP_SIZE;
#if CLKIT_IN_WAVES
  (void)sg;
  // The source is given as the offset of its word in the wave, in bytes.
  return __builtin_amdgcn_ds_bpermute(4 * ((get_sub_group_local_id() & 32) + lane), x);
#elif defined(CLKIT_NATIVE_SHUFFLE)
  (void)sg;
  return CLKIT_NATIVE_SHUFFLE(x, lane);
#else
  uint result = x;
#pragma unroll 1
  for (uint source = 0; source < sg.size; source++) {
    const uint offered = sub_group_broadcast(x, source);
    result = source == lane ? offered : result;
  }
  return result;
#endif
}

CLKIT_INLINE uint clkit_sub_group_shuffle_up_uint(clkit_sub_group sg, uint x, uint delta) {
  return clkit_sub_group_shuffle_uint(sg, x, sg.lane >= delta ? sg.lane - delta : sg.lane);
}

CLKIT_INLINE uint clkit_sub_group_ballot32(clkit_sub_group sg, int predicate) {
  return (uint)clkit_poll_lanes(sg, predicate);
}
