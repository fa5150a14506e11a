// What the kernels of all engines have in common.
//
// Expects: GROUP, the size of every work-group, a multiple of 32 or a power of two; CPU, if that is
// the strategy; ROUNDS, IN_BLOCKS and CHAIN, which `plan/rounding.rs` explains;
// DEVICE_LENGTH, and if so TRUE_LENGTH and CHUNK_UNIT; the sub-group core.

#ifdef CAPPED_REGISTERS
// NVIDIA's compiler ignores the cap for a kernel that requires a size.
#define GROUP_ATTRIBUTES
#elif GROUP == 1 && defined(CLKIT_QUIRK_LOADS_IN_IDLE_BRANCHES)
// With the size, the compiler would know that an address is shared: see `LONE_UNEVEN_ZERO`.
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
#define SYNC() ((void)0)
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

// Where a length lives on the device, the host has launched groups for its bound. Those that the
// true length leaves nothing for end at once, and the others may have to take several turns.
#if DEVICE_LENGTH

#define true_length(bound) min((ulong)(bound), (ulong)(TRUE_LENGTH))
#define TURNS(count) (count)
#define FOR_TURNS(turn, count)                                                                     \
  for (uint turn = get_group_id(0); turn < (count); SYNC(), turn += get_num_groups(0))
#define END_TURN continue

// Spreads the items over no more chunks than the host made. Without items there is one, empty.
#define FIT_CHUNKS(chunks)                                                                         \
  chunks.size =                                                                                    \
      min(chunks.size,                                                                             \
          CHUNK_UNIT * max(DIVIDE_UP(chunks.len, max(chunks.count, 1ul) * CHUNK_UNIT), 1ul));      \
  chunks.count = max(DIVIDE_UP(chunks.len, chunks.size), 1ul)

#else

#define true_length(bound) (bound)
#define TURNS(count) ((uint)get_num_groups(0))
#define FOR_TURNS(turn, count) const uint turn = get_group_id(0);
#define END_TURN return
#define FIT_CHUNKS(chunks)

#endif

// The part of the items that this work-group takes.
#define OPEN_CHUNK(chunks)                                                                         \
  if (DEVICE_LENGTH && get_group_id(0) >= chunks.count)                                            \
    return;                                                                                        \
  const ulong chunk_start = get_group_id(0) * chunks.size;                                         \
  const ulong chunk_end = min(chunk_start + chunks.size, chunks.len)

// Gives a call's count to the host or to a length on the device, if either wants it.
INLINE void report_count(Env *env, Outcome outcome, ulong count) {
  if (outcome.count)
    *outcome.count = count;
#ifdef check_room
  check_room(env, count);
#endif
}

#define RESULT(Type) (*(global Type *)outcome.result)

// Follows the store to RESULT, if there is one. The host may be watching for it.
INLINE void report_result(Env *env, Outcome outcome, bool is_some) {
#ifdef CLKIT_QUIRK_STORES_TO_THE_HOST
  if (outcome.count)
    __asm__ volatile("membar.sys;" : : : "memory");
#endif
  report_count(env, outcome, is_some);
}

// Cuts a range into blocks of `size` if IN_BLOCKS, and otherwise leaves it whole. Each
// block is totalled from nothing, so that a small item is never added straight to a huge total.
#define FOR_BLOCKS(from, to, start, end, size)                                                     \
  for (ulong from = (start), to;                                                                   \
       to = IN_BLOCKS ? min(from + (size), (ulong)(end)) : (end), from < (end); from = to)

// A first item, and then whole vectors of them.
#define LONG_BLOCK (4 * CHAIN + 1)
