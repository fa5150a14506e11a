// The keys that sorts are measured on, as `src/bin/bench/keys.rs` defines them.
#pragma once

struct Draw {
  uint64_t length;
  const unsigned char *file;
  uint64_t file_length;
};

#define SHAPE(Name, Type, ...)                                                                     \
  struct Name {                                                                                    \
    using Key = Type;                                                                              \
    __device__ static Key key(Draw draw, uint64_t i) { __VA_ARGS__; }                              \
  }

SHAPE(Uniform, uint32_t, return random_key(i));
SHAPE(UniformU64, uint64_t, return scramble(i));
SHAPE(UniformF32, float, return float(int32_t(random_key(i))) * 0x1p-31f);
SHAPE(UniformF64, double, return double(int64_t(scramble(i))) * 0x1p-63);
SHAPE(BitsF32, float, return __uint_as_float(random_key(i)));
SHAPE(BitsF64, double, return __longlong_as_double(scramble(i)));
SHAPE(Sorted, uint32_t, return (i << 32) / draw.length);
SHAPE(Reversed, uint32_t, return ~Sorted::key(draw, i));
SHAPE(Equal, uint32_t, return random_key(0));
SHAPE(Sixteen, uint32_t, return random_key(scramble(i) % 16));
SHAPE(Zipf, uint32_t, return (random_key(i) | 1u << 31) >> (4 + uint32_t(scramble(i)) % 28));
SHAPE(Low20Bits, uint32_t, return random_key(i) & 0xfffff);
SHAPE(Steps, float, return random_key(i) % 2 == 0 ? 1 : -1);

SHAPE(Normal, float, {
  int64_t sum = 0;
  for (int term = 0; term < 12; ++term)
    sum += int32_t(random_key(i * 12 + term));
  return float(sum) * 0x1p-32f;
});

SHAPE(Windows, uint64_t, {
  uint64_t window = 0;
  for (int byte = 0; byte < 8; ++byte)
    window = window << 8 | draw.file[i % (draw.file_length - 7) + byte];
  return window;
});

template <int WORDS>
SHAPE(And, uint32_t, {
  uint32_t bits = ~0u;
  for (int word = 0; word < WORDS; ++word)
    bits &= random_key(i * WORDS + word);
  return bits;
});
