// Reading lists of bytes a word at a time. The first byte of a word is its lowest.

// The first 8 of `len` bytes, or all of them and zeros.
INLINE ulong clkit_word(global const uchar *bytes, ulong len) {
  const uint count = min(len, 8ul);
  ulong word = 0;
#ifdef CLKIT_QUIRK_READS_WHOLE_WORDS
  if (count > 0) {
    const uint skew = (size_t)bytes % 8;
    global const ulong *words = (global const ulong *)(bytes - skew);
    word = words[0] >> 8 * skew | words[(skew + count - 1) / 8] << 1 << (63 - 8 * skew);
    word &= ULONG_MAX >> (64 - 8 * count);
  }
#else
  for (uint k = 0; k < count; k++)
    word |= (ulong)bytes[k] << 8 * k;
#endif
  return word;
}

// The place of the first byte that is not zero. There must be one.
INLINE uint clkit_first_byte(ulong word) { return (63 - (uint)clz(word & -word)) / 8; }

INLINE int clkit_word_order(ulong x, ulong y) {
  if (x == y)
    return 0;
  const uint shift = 8 * clkit_first_byte(x ^ y);
  return (x >> shift & 255) < (y >> shift & 255) ? -1 : 1;
}

// How many bytes are equal before the first that are not.
INLINE ulong clkit_common(global const uchar *x, global const uchar *y, ulong len) {
  ulong at = 0, different = 0;
  for (; at < len && different == 0; at += 8)
    different = clkit_word(x + at, len - at) ^ clkit_word(y + at, len - at);
  return different ? at - 8 + clkit_first_byte(different) : len;
}

// It has a bit in the first byte of `word` that is 0, and none before that.
INLINE ulong clkit_zeros(ulong word) {
  return (word - 0x0101010101010101ul) & ~word & 0x8080808080808080ul;
}

// The first of `count` places that has `first`, and if `is_pair` has `second` after it; or `count`,
// which is not 0.
INLINE ulong clkit_seek(global const uchar *bytes, ulong count, uint first, uint second,
                        uint is_pair) {
#ifdef CLKIT_QUIRK_READS_WHOLE_WORDS
  const uint skew = (size_t)bytes % 16;
#else
  const uint skew = 0;
#endif
  const ulong end = skew + count + is_pair, ones = 0x0101010101010101ul;
  const ulong earlier = first * ones, later = (is_pair ? second : first) * ones;
  const ulong paired = is_pair ? ULONG_MAX : 0;
  // The bytes at which no match can end.
  const uint barred = skew + is_pair;
  ulong low_bar = barred < 8 ? ~(ULONG_MAX << 8 * barred) : ULONG_MAX;
  ulong high_bar = barred > 8 ? ULONG_MAX >> 8 * (16 - barred) : 0;
  ulong at = 0, low = 0, high = 0, last = 0;
  for (; at < end && (low | high) == 0; at += 16, low_bar = high_bar = 0) {
#ifdef CLKIT_QUIRK_READS_WHOLE_WORDS
    const ulong2 words = *(global const ulong2 *)(bytes - skew + at);
#else
    const ulong2 words = (ulong2)(clkit_word(bytes + at, end - at),
                                  clkit_word(bytes + at + 8, sub_sat(end, at + 8)));
#endif
    const ulong low_before = words.x << 8 | last >> 56, high_before = words.y << 8 | words.x >> 56;
    low = clkit_zeros((words.x ^ later) | ((low_before ^ earlier) & paired) | low_bar);
    high = clkit_zeros((words.y ^ later) | ((high_before ^ earlier) & paired) | high_bar);
    last = words.y;
  }
  if ((low | high) == 0)
    return count;
  return min(at - (low ? 16 : 8) + clkit_first_byte(low ? low : high) - barred, count);
}

INLINE bool clkit_is_space(uint byte) { return byte == ' ' || (byte - 9 < 5 && byte != 11); }

// Whether the bytes are a decimal number up to `most`, or if `is_signed` down to `-most - 1`.
INLINE bool clkit_parse(global const uchar *bytes, ulong len, uint is_signed, ulong most,
                        ulong *number) {
  const uint sign = len > 1 ? bytes[0] : 0, is_negative = is_signed & (sign == '-');
  ulong size = 0;
  bool is_number = len > 0;
  for (ulong at = is_negative | (sign == '+'); at < len && is_number; at++) {
    const uint digit = bytes[at] - '0';
    is_number = (digit < 10) & (size <= most / 10) & (digit <= most + is_negative - size * 10);
    size = size * 10 + digit;
  }
  *number = is_number ? (is_negative ? -size : size) : 0;
  return is_number;
}
