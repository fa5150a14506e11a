// The functions of cl_intel_media_block_io. `at` is a byte and a row, and the region is `width`
// components by `height` rows. With its rows padded to a power of two, the region is dealt out to
// the lanes in turn. The stand-in takes regions of any size.
//
// Expects: image_bytes.cl.

#if CLKIT_NATIVE && defined(cl_intel_media_block_io) && !defined(CLKIT_FILL_MEDIA_BLOCK)

// The built-ins want their sizes as constants, which only a macro passes on.
#define CLKIT_NATIVE_MEDIA_BLOCK
#define clkit_intel_sub_group_media_block_read_uc(sg, at, w, h, image)                             \
  intel_sub_group_media_block_read_uc(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_uc(sg, at, w, h, data, image)                      \
  intel_sub_group_media_block_write_uc(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_uc2(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_uc2(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_uc2(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_uc2(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_uc4(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_uc4(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_uc4(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_uc4(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_uc8(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_uc8(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_uc8(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_uc8(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_uc16(sg, at, w, h, image)                           \
  intel_sub_group_media_block_read_uc16(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_uc16(sg, at, w, h, data, image)                    \
  intel_sub_group_media_block_write_uc16(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_us(sg, at, w, h, image)                             \
  intel_sub_group_media_block_read_us(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_us(sg, at, w, h, data, image)                      \
  intel_sub_group_media_block_write_us(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_us2(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_us2(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_us2(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_us2(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_us4(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_us4(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_us4(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_us4(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_us8(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_us8(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_us8(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_us8(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_us16(sg, at, w, h, image)                           \
  intel_sub_group_media_block_read_us16(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_us16(sg, at, w, h, data, image)                    \
  intel_sub_group_media_block_write_us16(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_ui(sg, at, w, h, image)                             \
  intel_sub_group_media_block_read_ui(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_ui(sg, at, w, h, data, image)                      \
  intel_sub_group_media_block_write_ui(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_ui2(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_ui2(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_ui2(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_ui2(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_ui4(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_ui4(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_ui4(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_ui4(at, w, h, data, image)
#define clkit_intel_sub_group_media_block_read_ui8(sg, at, w, h, image)                            \
  intel_sub_group_media_block_read_ui8(at, w, h, image)
#define clkit_intel_sub_group_media_block_write_ui8(sg, at, w, h, data, image)                     \
  intel_sub_group_media_block_write_ui8(at, w, h, data, image)

#else

// The column and row in the region of this lane's component k.
CLKIT_INLINE int2 clkit_media_cell(clkit_sub_group sg, int width, int k) {
  const int shift = 32 - clz(width - 1);
  const int index = k * CLKIT_SUB_GROUP_SIZE + (int)sg.lane;
  return (int2)(index & ((1 << shift) - 1), index >> shift);
}

#define CLKIT_DEFINE_MEDIA_BLOCK(V, T, N, suffix)                                                  \
  CLKIT_INLINE V clkit_intel_sub_group_media_block_read##suffix(                                   \
      clkit_sub_group sg, int2 at, int width, int height, read_only image2d_t image) {             \
    CLKIT_PARTS(block, V, T, N, (V)0);                                                             \
    _Pragma("unroll 1") for (int k = 0; k < N; k++) {                                              \
      const int2 cell = clkit_media_cell(sg, width, k);                                            \
      if (cell.x < width && cell.y < height)                                                       \
        block.parts[k] = (T)clkit_read_image_bytes(image, at.x + cell.x * (int)sizeof(T),          \
                                                   at.y + cell.y, sizeof(T));                      \
    }                                                                                              \
    return block.vector;                                                                           \
  }                                                                                                \
  CLKIT_INLINE void clkit_intel_sub_group_media_block_write##suffix(                               \
      clkit_sub_group sg, int2 at, int width, int height, V data, write_only image2d_t image) {    \
    CLKIT_PARTS(block, V, T, N, data);                                                             \
    _Pragma("unroll 1") for (int k = 0; k < N; k++) {                                              \
      const int2 cell = clkit_media_cell(sg, width, k);                                            \
      clkit_write_image_component(sg, image, at.x + cell.x * (int)sizeof(T), at.y + cell.y,        \
                                  block.parts[k], sizeof(T), cell.x < width && cell.y < height);   \
    }                                                                                              \
  }
CLKIT_DEFINE_MEDIA_BLOCK(uchar, uchar, 1, _uc)
CLKIT_DEFINE_MEDIA_BLOCK(uchar2, uchar, 2, _uc2)
CLKIT_DEFINE_MEDIA_BLOCK(uchar4, uchar, 4, _uc4)
CLKIT_DEFINE_MEDIA_BLOCK(uchar8, uchar, 8, _uc8)
CLKIT_DEFINE_MEDIA_BLOCK(uchar16, uchar, 16, _uc16)
CLKIT_DEFINE_MEDIA_BLOCK(ushort, ushort, 1, _us)
CLKIT_DEFINE_MEDIA_BLOCK(ushort2, ushort, 2, _us2)
CLKIT_DEFINE_MEDIA_BLOCK(ushort4, ushort, 4, _us4)
CLKIT_DEFINE_MEDIA_BLOCK(ushort8, ushort, 8, _us8)
CLKIT_DEFINE_MEDIA_BLOCK(ushort16, ushort, 16, _us16)
CLKIT_DEFINE_MEDIA_BLOCK(uint, uint, 1, _ui)
CLKIT_DEFINE_MEDIA_BLOCK(uint2, uint, 2, _ui2)
CLKIT_DEFINE_MEDIA_BLOCK(uint4, uint, 4, _ui4)
CLKIT_DEFINE_MEDIA_BLOCK(uint8, uint, 8, _ui8)

#endif
