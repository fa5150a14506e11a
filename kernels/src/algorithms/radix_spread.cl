// Positions: numbers that never fall as the codes rise, and whose leading bits name a key's bucket.
//
// Expects: radix_keys.cl; Spread and Schedule; SPREADS, if the keys are doubles.
//
// A position is usually the code itself. But doubles from a range share a few exponents, so their
// leading bits tell them apart badly. A spread maps the range of their values evenly onto all
// positions instead. It needs only integers, and so works on any device. For floats of 32 bits it
// costs more than the two passes that it saves.

#if SPREADS

#define MANTISSA_BITS 52
#define LARGEST_EXPONENT 2047

// The bits of the magnitude, from the top down.
INLINE Key magnitude_of(Key code) { return (code ^ ~sign_mask(code)) << 1; }

INLINE uint exponent_of(Key code) { return (uint)(magnitude_of(code) >> (MANTISSA_BITS + 1)); }

// The value, in units that put 2^30 at the end of the octave of `top_exponent`.
INLINE int fixed_point(Key code, uint top_exponent) {
  const Key fraction = magnitude_of(code) << (KEY_BITS - MANTISSA_BITS - 2);
  const uint mantissa = (uint)(fraction >> (KEY_BITS - 32)) | 1u << 31;
  const int shift = clamp((int)(top_exponent + 2 - exponent_of(code)), 0, 31);
  return (int)(min(mantissa >> shift, (uint)INT_MAX) ^ ~(uint)sign_mask(code));
}

INLINE Key position_of(Spread spread, Key code) {
  if (spread.scale == 0)
    return code;
  const int value = clamp(fixed_point(code, spread.top_exponent), spread.low, spread.high);
  const uint position = (uint)((ulong)((uint)value - (uint)spread.low) * spread.scale >> 16);
  return (Key)position << (KEY_BITS - 32);
}

#define SAMPLES 16384u

// One group. Takes the range from a sample, and widens it by the share `1 / margin` at each end.
KERNEL choose_spread(data, length, order, margin, schedule) {
  global Spread *spread = &schedule->spread;
  const uint len = length;
  local uint top_exponent;
  local int low, high;
  const uint thread = get_local_id(0);
  if (thread == 0) {
    top_exponent = 0;
    low = INT_MAX;
    high = INT_MIN;
  }
  Key least = encode(order, data.keys[0]), greatest = least;
  UNROLL_PARTLY for (uint sample = thread; sample < min(len, SAMPLES); sample += GROUP) {
    // Steps of the golden ratio are even, and in step with no period of the data.
    const Key code = encode(order, data.keys[mul_hi(sample * 0x9E3779B9u, len)]);
    least = min(least, code);
    greatest = max(greatest, code);
  }
  SYNC();
  atomic_max(&top_exponent, max(exponent_of(least), exponent_of(greatest)));
  SYNC();
  atomic_min(&low, fixed_point(least, top_exponent));
  atomic_max(&high, fixed_point(greatest, top_exponent));
  SYNC();
  if (thread == 0) {
    const uint sampled = high - low, extra = sampled / margin;
    const ulong scale = (1ul << 48) / (sampled + 2 * extra + 1);
    spread->top_exponent = top_exponent;
    spread->low = low - (int)extra;
    // The last code gets the last of both leading digits, which a tile's padding relies on.
    spread->high = (uint)(low - (int)extra) + (uint)(((1ul << 48) - 1) / scale);
    // A narrow range has too few steps to tell the keys apart.
    const bool suits = sampled >= max(len, 1u << 17) && top_exponent + 2 < LARGEST_EXPONENT;
    spread->scale = suits ? scale : 0;
  }
}

#else

INLINE Key position_of(Spread spread, Key code) { return code; }

#endif
