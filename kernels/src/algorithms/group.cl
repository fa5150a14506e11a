// What the kernels of all engines have in common.
//
// Expects: GROUP, the size of every work-group, a multiple of 32 or a power of two; CPU and
// SINGLE_PASS, the strategy; ROUNDS, IN_BLOCKS and CHAIN, which `engine/rounding.rs` explains;
// the sub-group core.

#ifdef CAPPED_REGISTERS
// NVIDIA's compiler ignores the cap for a kernel that requires a size.
#define GROUP_ATTRIBUTES
#elif GROUP == 1 && defined(CLKIT_QUIRK_VECTORISES_GROUPS_OF_ONE)
#define GROUP_ATTRIBUTES reqd_work_group_size(1, 1, 1), intel_vec_len_hint(1)
#else
#define GROUP_ATTRIBUTES reqd_work_group_size(GROUP, 1, 1)
#endif
#define KERNEL kernel __attribute__((GROUP_ATTRIBUTES)) CLKIT_KERNEL_ATTRIBUTES void

#if GROUP > 1
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SYNC()
#endif

// The work-item's place in its group, in the order of sub-groups and their lanes. OpenCL does not
// promise that this is its local id.
INLINE uint thread_of(clkit_sub_group sg) {
#if GROUP == 1
  return 0;
#elif CLKIT_NATIVE
  return clkit_get_sub_group_id(sg) * CLKIT_SUB_GROUP_SIZE + clkit_get_sub_group_local_id(sg);
#else
  return get_local_id(0);
#endif
}

// The part of `len` items that this work-group takes, when each takes `chunk`.
#define OPEN_CHUNK(len, chunk)                                                                     \
  const ulong chunk_start = get_group_id(0) * (ulong)(chunk);                                      \
  const ulong chunk_end = min(chunk_start + (chunk), (ulong)(len))

// Cuts a range into blocks of `size` if IN_BLOCKS, and otherwise leaves it whole. Each
// block is totalled from nothing, so that a small item is never added straight to a huge total.
#define FOR_BLOCKS(from, to, start, end, size)                                                     \
  for (ulong from = (start), to;                                                                   \
       to = IN_BLOCKS ? min(from + (size), (ulong)(end)) : (end), from < (end); from = to)

// A first item, and then whole vectors of them.
#define LONG_BLOCK (4 * CHAIN + 1)
