// The rows that groups, maps and joins are measured on, as `src/bin/bench/grouping.rs` defines
// them.
#pragma once

#include "inputs.cuh"

enum class Spread { Even, Zipf, Heavy, Late, Distinct };

// How rows fall into groups, which are numbered from 0 and below 2^bits.
struct Grouping {
  Spread spread;
  int bits;
  size_t length;

  static Grouping of(Spread spread, int most_bits, size_t length) {
    int bits = 1;
    while (bits < most_bits && size_t(1) << bits < length)
      ++bits;
    return {spread, bits, length};
  }

  __device__ uint32_t group(uint64_t row) const {
    const uint64_t random = scramble(~row);
    const uint32_t even = uint32_t(random) & ((1u << bits) - 1), choice = random >> 32;
    switch (spread) {
    case Spread::Even:
      return even;
    case Spread::Zipf:
      return (even | 1u << (bits - 1)) >> choice % bits;
    case Spread::Heavy:
      return choice % 10 == 0 ? even : 0;
    case Spread::Late:
      return row < length - length / 10 ? even % 16 : even;
    default:
      return row;
    }
  }
};

// The key of each group. None is 0, which marks an empty slot in the tables.
struct Narrow {
  using Key = uint32_t;
  __device__ static Key key(uint32_t group) {
    uint32_t x = (group + 1) * 0x9e3779b1u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
  }
};

struct Wide {
  using Key = unsigned long long;
  __device__ static Key key(uint32_t group) { return scramble(group); }
};

struct HighBits {
  using Key = unsigned long long;
  __device__ static Key key(uint32_t group) { return __brevll(group) | 1; }
};

// Columns end in zeros up to a multiple of four items, so that 16 bytes can always be loaded.
__host__ __device__ inline size_t padded(size_t length) { return (length + 3) / 4 * 4; }

template <class Label>
__global__ void label_kernel(Grouping grouping, typename Label::Key *keys, int *seen, int *groups) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < grouping.length; i += GRID * BLOCK) {
    const uint32_t group = grouping.group(i);
    keys[i] = Label::key(group);
    if (seen[group] == 0 && atomicExch(&seen[group], 1) == 0)
      atomicAdd(groups, 1);
  }
}

// The key of every row, and the number of different ones.
template <class Key> struct Keys {
  std::shared_ptr<Key> column;
  size_t length;
  int groups;
};

template <class Label> Keys<typename Label::Key> labelled(Grouping grouping) {
  auto column = on_device<typename Label::Key>(padded(grouping.length));
  auto seen = on_device<int>(size_t(1) << grouping.bits), count = on_device<int>(1);
  label_kernel<Label><<<GRID, BLOCK>>>(grouping, column.get(), seen.get(), count.get());
  check(cudaGetLastError());
  int groups = 0;
  check(cudaMemcpy(&groups, count.get(), sizeof groups, cudaMemcpyDeviceToHost));
  return {column, grouping.length, groups};
}
