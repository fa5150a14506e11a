// Conversions between `float` and the bits of `f16` and `bf16`, to the nearest value and to even
// on a tie. They need no extension, and are exact on devices that flush subnormals.

INLINE float rust_bf16_to_f32(ushort x) { return as_float((uint)x << 16); }

// `bits` without its lowest `dropped` bits, rounded. A carry moves on into the exponent.
INLINE uint rust_round_bits(uint bits, uint dropped) {
  return (bits + ((1u << (dropped - 1)) - 1) + ((bits >> dropped) & 1)) >> dropped;
}

INLINE ushort rust_bf16_from_f32(float x) {
  uint bits = as_uint(x);
  bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  return (ushort)(is_nan ? (bits >> 16) | 0x40 : rust_round_bits(bits, 16));
}

INLINE float rust_f16_to_f32(ushort x) {
  uint size = x & 0x7fff;
  uint bits = (size << 13) + ((127 - 15) << 23);
  if (size < 0x400)
    bits = as_uint((float)size * 0x1p-24f);
  if (size >= 0x7c00)
    bits |= 0x7f800000;
  return as_float(bits | ((uint)(x & 0x8000) << 16));
}

INLINE ushort rust_f16_from_f32(float x) {
  uint size = as_uint(x) & 0x7fffffff;
  uint bits = min(rust_round_bits(size - ((127 - 15) << 23), 13), 0x7c00u);
  // Floats just above one half are 2^-24 apart, as subnormals of f16 are, so the sum rounds.
  if (size < as_uint(0x1p-14f))
    bits = as_uint(as_float(size) + 0.5f) - as_uint(0.5f);
  if (size > 0x7f800000)
    bits = 0x7e00 | ((size >> 13) & 0x3ff);
  return (ushort)(bits | ((as_uint(x) >> 16) & 0x8000));
}
