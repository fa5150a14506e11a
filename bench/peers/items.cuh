// The sweep's items and inputs, as `src/bin/bench/sweep/items.rs` defines them.
#pragma once

#include <cuda/std/tuple>

#include "inputs.cuh"
#include "protocol.hpp"

#define BOTH __host__ __device__

template <int WORDS> struct Wide {
  uint64_t words[WORDS];

  BOTH friend Wide operator+(Wide a, const Wide &b) {
    for (int k = 0; k < WORDS; ++k)
      a.words[k] += b.words[k];
    return a;
  }
  BOTH friend bool operator==(const Wide &a, const Wide &b) {
    bool same = true;
    for (int k = 0; k < WORDS; ++k)
      same &= a.words[k] == b.words[k];
    return same;
  }
  BOTH friend bool operator<(const Wide &a, const Wide &b) {
    for (int k = 0; k < WORDS - 1; ++k)
      if (a.words[k] != b.words[k])
        return a.words[k] < b.words[k];
    return a.words[WORDS - 1] < b.words[WORDS - 1];
  }
  BOTH friend bool operator>(const Wide &a, const Wide &b) { return b < a; }
};

template <class T> constexpr bool is_wide = sizeof(T) > 8;
template <class T> constexpr int word_count = (sizeof(T) + 7) / 8;

// How a radix sort reads a wide item.
struct Words {
  BOTH auto operator()(Wide<2> &item) const { return cuda::std::tie(item.words[0], item.words[1]); }
  BOTH auto operator()(Wide<4> &item) const {
    return cuda::std::tie(item.words[0], item.words[1], item.words[2], item.words[3]);
  }
};

template <class T> BOTH uint64_t word_of(const T &item, int number) {
  if constexpr (is_wide<T>)
    return item.words[number];
  else
    return item;
}

template <class T, class Word> BOTH T from_words(Word word) {
  if constexpr (is_wide<T>) {
    T item;
    for (int k = 0; k < word_count<T>; ++k)
      item.words[k] = word(k);
    return item;
  } else {
    return T(word(0));
  }
}

template <class T> struct Drawn {
  BOTH T operator()(size_t index) const {
    return from_words<T>([=](int word) { return scramble(4 * index + word); });
  }
};

// One of two ascending lists, of `length` items in all.
template <class T> struct Half {
  uint64_t length, side;

  BOTH T operator()(size_t index) const {
    const uint64_t ranks = length + 2, values = 1ull << (sizeof(T) < 4 ? 8 * sizeof(T) : 32);
    const uint64_t rank = 2 * index + scramble(2 * index + side) % 2;
    const uint64_t lead = ranks > values ? rank * values / ranks : rank;
    return from_words<T>([=](int word) { return word == 0 ? lead : scramble(lead + word); });
  }
};

// Items that start at `first_element`, inside an array.
template <class T> std::shared_ptr<T> column(size_t length) {
  auto all = on_device<T>(first_element + length);
  return std::shared_ptr<T>(all, all.get() + first_element);
}

template <class T, class Make> __global__ void fill_kernel(T *out, size_t length, Make make) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK)
    out[i] = make(i);
}

template <class T, class Make> void fill(T *out, size_t length, Make make) {
  fill_kernel<<<GRID, BLOCK>>>(out, length, make);
  check(cudaGetLastError());
  wait_for_device();
}

template <class Make> auto filled(size_t length, Make make) {
  auto out = column<decltype(make(0))>(length);
  fill(out.get(), length, make);
  return out;
}

template <class T> std::shared_ptr<T> uniform(size_t length) { return filled(length, Drawn<T>()); }

// A column that a sort moves to and from a spare array.
template <class T> struct Sides {
  std::shared_ptr<T> first, spare;
  cub::DoubleBuffer<T> buffers;

  explicit Sides(size_t length)
      : first(column<T>(length)), spare(on_device<T>(length)), buffers(first.get(), spare.get()) {}

  // Makes the column the current side again, and gives it.
  T *rewound() {
    buffers.selector = 0;
    return first.get();
  }
};

template <class T> struct Digest {
  const T *items;

  BOTH uint64_t operator()(size_t index) const {
    uint64_t all = word_of(items[index], 0);
    for (int k = 1; k < word_count<T>; ++k)
      all = scramble(all) + word_of(items[index], k);
    return all;
  }
};

template <class T> uint64_t checksum_of(const T *items, size_t length) {
  return checksum(filled(length, Digest<T>{items}).get(), length);
}
