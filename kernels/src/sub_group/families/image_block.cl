// Intel's block reads and writes on images. `at` is a byte and a row; component k of lane i starts
// i components to the right of it, k rows down.
//
// Expects: blocks.cl, image_bytes.cl.

#ifdef CLKIT_FILL_IMAGE_BLOCK
#define CLKIT_IMAGE_BLOCK CLKIT_STAND_IN
#else
#define CLKIT_IMAGE_BLOCK CLKIT_BUILT_IN
#endif

#define CLKIT_DEFINE_IMAGE_BLOCK(V, T, N, ours, theirs, PICK)                                      \
  CLKIT_INLINE V clkit_read_rows##ours(clkit_sub_group sg, read_only image2d_t image, int2 at) {   \
    const int x = at.x + (int)(sg.lane * sizeof(T));                                               \
    CLKIT_PARTS(block, V, T, N, (V)0);                                                             \
    _Pragma("unroll 1") for (int k = 0; k < N; k++) block.parts[k] =                               \
        (T)clkit_read_image_bytes(image, x, at.y + k, sizeof(T));                                  \
    return block.vector;                                                                           \
  }                                                                                                \
  CLKIT_INLINE void clkit_write_rows##ours(clkit_sub_group sg, write_only image2d_t image,         \
                                           int2 at, V data) {                                      \
    const int x = at.x + (int)(sg.lane * sizeof(T));                                               \
    CLKIT_PARTS(block, V, T, N, data);                                                             \
    _Pragma("unroll 1") for (int k = 0; k < N; k++)                                                \
        clkit_write_image_component(sg, image, x, at.y + k, block.parts[k], sizeof(T), true);      \
  }                                                                                                \
  CLKIT_OVERLOAD V clkit_intel_sub_group_block_read##ours(clkit_sub_group sg,                      \
                                                          read_only image2d_t image, int2 at) {    \
    return PICK(intel_sub_group_block_read##theirs(image, at),                                     \
                clkit_read_rows##ours(sg, image, at));                                             \
  }                                                                                                \
  CLKIT_OVERLOAD void clkit_intel_sub_group_block_write##ours(                                     \
      clkit_sub_group sg, write_only image2d_t image, int2 at, V data) {                           \
    PICK(intel_sub_group_block_write##theirs(image, at, data),                                     \
         clkit_write_rows##ours(sg, image, at, data));                                             \
  }
CLKIT_BLOCKS(CLKIT_DEFINE_IMAGE_BLOCK, CLKIT_IMAGE_BLOCK)
