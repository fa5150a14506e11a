// Intel's block reads and writes on global memory: component k of lane i is p[i + k * size].
//
// Expects: exchange.cl, blocks.cl.

#ifdef CLKIT_FILL_BUFFER_BLOCK
#define CLKIT_BUFFER_BLOCK CLKIT_STAND_IN
#else
#define CLKIT_BUFFER_BLOCK CLKIT_BUILT_IN
#endif

#define CLKIT_DEFINE_BUFFER_BLOCK(V, T, N, ours, theirs, PICK)                                     \
  CLKIT_INLINE V clkit_load_block##ours(clkit_sub_group sg, const global T *p) {                   \
    CLKIT_PARTS(block, V, T, N, (V)0);                                                             \
    for (uint k = 0; k < N; k++)                                                                   \
      block.parts[k] = p[sg.lane + k * CLKIT_SUB_GROUP_SIZE];                                      \
    return block.vector;                                                                           \
  }                                                                                                \
  CLKIT_INLINE void clkit_store_block##ours(clkit_sub_group sg, global T *p, V data) {             \
    CLKIT_PARTS(block, V, T, N, data);                                                             \
    for (uint k = 0; k < N; k++)                                                                   \
      p[sg.lane + k * CLKIT_SUB_GROUP_SIZE] = block.parts[k];                                      \
  }                                                                                                \
  CLKIT_OVERLOAD V clkit_intel_sub_group_block_read##ours(clkit_sub_group sg, const global T *p) { \
    return PICK(intel_sub_group_block_read##theirs(p), clkit_load_block##ours(sg, p));             \
  }                                                                                                \
  CLKIT_OVERLOAD void clkit_intel_sub_group_block_write##ours(clkit_sub_group sg, global T *p,     \
                                                              V data) {                            \
    PICK(intel_sub_group_block_write##theirs(p, data), clkit_store_block##ours(sg, p, data));      \
  }
CLKIT_BLOCKS(CLKIT_DEFINE_BUFFER_BLOCK, CLKIT_BUFFER_BLOCK)
