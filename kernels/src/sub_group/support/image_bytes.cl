// An image as rows of little-endian bytes, through ordinary image access. Reads outside it repeat
// the nearest texel, and writes outside it vanish.
//
// The channel order is R, RG, RGBA or BGRA. Integer and unsigned normalised channels keep every
// bit. The others pass through a float, which can change NaNs, denormals and the lowest signed
// normalised value.
//
// Expects: exchange.cl.

// Called once for each component of a block, and too long to copy there.
#define CLKIT_IMAGE_FUNCTION static inline __attribute__((unused))
#ifdef CLKIT_QUIRK_BUILT_INS_NEED_INLINING
#define CLKIT_IMAGE_READER CLKIT_INLINE
#else
#define CLKIT_IMAGE_READER CLKIT_IMAGE_FUNCTION
#endif

CLKIT_INLINE int clkit_channel_bytes(int type) {
  if (type == CLK_UNSIGNED_INT32 || type == CLK_SIGNED_INT32 || type == CLK_FLOAT)
    return 4;
  if (type == CLK_UNSIGNED_INT8 || type == CLK_SIGNED_INT8 || type == CLK_UNORM_INT8 ||
      type == CLK_SNORM_INT8)
    return 1;
  return 2;
}

CLKIT_INLINE int clkit_channel_count(int order) {
  return order == CLK_RGBA || order == CLK_BGRA ? 4 : order == CLK_RG ? 2 : 1;
}

CLKIT_INLINE bool clkit_is_unsigned_channel(int type) {
  return type == CLK_UNSIGNED_INT8 || type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32;
}

CLKIT_INLINE bool clkit_is_signed_channel(int type) {
  return type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32;
}

// The stored integer that stands for 1.0 in a normalised channel.
CLKIT_INLINE float clkit_channel_scale(int type) {
  return type == CLK_UNORM_INT8    ? 255.0f
         : type == CLK_UNORM_INT16 ? 65535.0f
         : type == CLK_SNORM_INT8  ? 127.0f
                                   : 32767.0f;
}

// The stored bits of each channel, in the order of storage. Bits above a channel's are arbitrary.
CLKIT_INLINE uint4 clkit_read_channels(read_only image2d_t image, int2 texel) {
  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  const int type = get_image_channel_data_type(image);
  uint4 channels;
  if (clkit_is_unsigned_channel(type)) {
    channels = read_imageui(image, nearest, texel);
  } else if (clkit_is_signed_channel(type)) {
    channels = as_uint4(read_imagei(image, nearest, texel));
  } else {
    const float4 color = read_imagef(image, nearest, texel);
    if (type == CLK_FLOAT) {
      channels = as_uint4(color);
    } else if (type == CLK_HALF_FLOAT) {
      ushort4 halves = 0;
      vstore_half4(color, 0, (private half *)&halves);
      channels = convert_uint4(halves);
    } else {
      channels = as_uint4(convert_int4(rint(color * clkit_channel_scale(type))));
    }
  }
  return get_image_channel_order(image) == CLK_BGRA ? channels.zyxw : channels;
}

// The reverse of clkit_read_channels.
CLKIT_INLINE void clkit_write_channels(write_only image2d_t image, int2 texel, uint4 channels) {
  const int type = get_image_channel_data_type(image);
  const uint spare_bits = 32 - 8 * clkit_channel_bytes(type);
  const uint4 top = (get_image_channel_order(image) == CLK_BGRA ? channels.zyxw : channels)
                    << spare_bits;
  const uint4 zero_extended = top >> spare_bits;
  const int4 sign_extended = as_int4(top) >> (int)spare_bits;
  if (clkit_is_unsigned_channel(type)) {
    write_imageui(image, texel, zero_extended);
  } else if (clkit_is_signed_channel(type)) {
    write_imagei(image, texel, sign_extended);
  } else if (type == CLK_FLOAT) {
    write_imagef(image, texel, as_float4(top));
  } else if (type == CLK_HALF_FLOAT) {
    const ushort4 halves = convert_ushort4(zero_extended);
    write_imagef(image, texel, vload_half4(0, (const private half *)&halves));
  } else {
    const bool is_signed = type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16;
    const float4 stored = convert_float4(is_signed ? sign_extended : as_int4(zero_extended));
    write_imagef(image, texel, stored / clkit_channel_scale(type));
  }
}

// The `bytes` bytes from byte `x` of row `y`, at most eight. Higher bytes are arbitrary.
CLKIT_IMAGE_READER ulong clkit_read_image_bytes(read_only image2d_t image, int x, int y,
                                                int bytes) {
  const int channel_bytes = clkit_channel_bytes(get_image_channel_data_type(image));
  const int texel_bytes = channel_bytes * clkit_channel_count(get_image_channel_order(image));
  const int row = clamp(y, 0, get_image_height(image) - 1);
  ulong result = 0;
  for (int done = 0; done < bytes;) {
    // Sizes are powers of two, so the mask rounds down to the left of the image too.
    int offset = (x + done) & (texel_bytes - 1);
    const int column = clamp((x + done - offset) / texel_bytes, 0, get_image_width(image) - 1);
    CLKIT_PARTS(texel, uint4, uint, 4, clkit_read_channels(image, (int2)(column, row)));
    for (; offset < texel_bytes && done < bytes; offset++, done++) {
      const uchar byte = texel.parts[offset / channel_bytes] >> 8 * (offset % channel_bytes);
      result |= (ulong)byte << 8 * done;
    }
  }
  return result;
}

// Writes the texels that the low `bytes` of `bits` cover whole, from byte `x` of row `y`.
CLKIT_IMAGE_FUNCTION void clkit_write_image_bytes(write_only image2d_t image, int x, int y,
                                                  ulong bits, int bytes) {
  const int channel_bytes = clkit_channel_bytes(get_image_channel_data_type(image));
  const int texel_bytes = channel_bytes * clkit_channel_count(get_image_channel_order(image));
  for (int done = -x & (texel_bytes - 1); done + texel_bytes <= bytes; done += texel_bytes) {
    const int2 texel = (int2)((x + done) / texel_bytes, y);
    const ulong rest = bits >> 8 * done;
    const uint4 channels =
        (uint4)((uint)rest, (uint)(rest >> 8 * channel_bytes), (uint)(rest >> 16 * channel_bytes),
                (uint)(rest >> 24 * channel_bytes));
    if (texel.x >= 0 && texel.x < get_image_width(image) && y >= 0 && y < get_image_height(image))
      clkit_write_channels(image, texel, channels);
  }
}

// Writes one component from each lane that `wants` to. A texel can be wider than a component, and
// cannot be written in part, so the first lane of each four bytes collects them. `bytes` is a
// constant: the barriers of the emulation are not conditional once this is inlined.
CLKIT_INLINE void clkit_write_image_component(clkit_sub_group sg, write_only image2d_t image, int x,
                                              int y, ulong bits, int bytes, bool wants) {
  const clkit_lanes callers = clkit_all_lanes(sg);
  uint lanes = 1;
  if (bytes == 1 && CLKIT_SUB_GROUP_SIZE > lanes) {
    bits |= clkit_exchange_word(sg, callers, (uint)bits, sg.lane ^ lanes) << 8;
    lanes *= 2;
  }
  if (bytes <= 2 && CLKIT_SUB_GROUP_SIZE > lanes) {
    bits |= clkit_exchange_word(sg, callers, (uint)bits, sg.lane ^ lanes) << 16;
    lanes *= 2;
  }
  if (wants && sg.lane % lanes == 0)
    clkit_write_image_bytes(image, x, y, bits, bytes * lanes);
}
