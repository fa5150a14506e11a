// The sub-group primitives as NVIDIA warp instructions. All 32 lanes must reach each call.
//
// Expects: handle.cl.

CLKIT_INLINE void clkit_sub_group_barrier(clkit_sub_group sg) {
  (void)sg;
  __asm__ volatile("bar.warp.sync 0xffffffff;" : : : "memory");
}

CLKIT_INLINE uint clkit_sub_group_shuffle_uint(clkit_sub_group sg, uint x, uint lane) {
  (void)sg;
  uint result;
  __asm__ volatile("shfl.sync.idx.b32 %0,%1,%2,31,0xffffffff;" : "=r"(result) : "r"(x), "r"(lane));
  return result;
}

CLKIT_INLINE uint clkit_sub_group_shuffle_up_uint(clkit_sub_group sg, uint x, uint delta) {
  (void)sg;
  uint result;
  __asm__ volatile("shfl.sync.up.b32 %0,%1,%2,0,0xffffffff;" : "=r"(result) : "r"(x), "r"(delta));
  return result;
}

CLKIT_INLINE uint clkit_sub_group_ballot32(clkit_sub_group sg, int predicate) {
  (void)sg;
  uint votes;
  __asm__ volatile("{.reg .pred q;setp.ne.u32 q,%1,0;vote.sync.ballot.b32 %0,q,0xffffffff;}"
                   : "=r"(votes)
                   : "r"(predicate));
  return votes;
}
