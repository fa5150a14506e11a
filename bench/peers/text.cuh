// The order of rows of text, by CUB's stable merge sort. Its comparator reads 8 bytes at a time, and
// the faster of two kinds of item is taken: a row's place alone, or with its first 8 bytes.
#pragma once

#include <cub/device/device_merge_sort.cuh>

#include <fstream>

#include "inputs.cuh"
#include "memory.cuh"
#include "protocol.hpp"

// The next 8 bytes with the first highest, or those that are `left` and zeros.
__device__ uint64_t leading_bytes(const uint64_t *text, uint32_t at, uint32_t left) {
  const uint32_t skew = at % 8 * 8;
  uint64_t word = text[at / 8] >> skew | text[at / 8 + 1] << 1 << (63 - skew);
  word &= left >= 8 ? ~0ull : (1ull << 8 * left) - 1;
  return uint64_t(__byte_perm(word, 0, 0x0123)) << 32 | __byte_perm(word >> 32, 0, 0x0123);
}

struct alignas(8) Place {
  uint32_t start, length;

  __device__ static Place of(const uint64_t *, Place place) { return place; }
};

struct alignas(16) Headed {
  uint64_t head;
  Place place;

  __device__ static Headed of(const uint64_t *text, Place place) {
    return {leading_bytes(text, place.start, place.length), place};
  }
};

struct TextLess {
  const uint64_t *text;

  __device__ bool operator()(Place a, Place b, uint32_t at = 0) const {
    for (const uint32_t length = min(a.length, b.length); at < length; at += 8) {
      const uint64_t x = leading_bytes(text, a.start + at, length - at);
      const uint64_t y = leading_bytes(text, b.start + at, length - at);
      if (x != y)
        return x < y;
    }
    return a.length < b.length;
  }

  __device__ bool operator()(Headed a, Headed b) const {
    return a.head != b.head ? a.head < b.head : (*this)(a.place, b.place, 8);
  }
};

template <class Item>
__global__ void make_items(const uint64_t *text, const uint32_t *offsets, uint32_t rows, Item *items,
                           uint32_t *order) {
  const uint32_t row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    items[row] = Item::of(text, {offsets[row], offsets[row + 1] - offsets[row]});
    order[row] = row;
  }
}

template <class Item>
Step text_sort_step(std::shared_ptr<uint64_t> text, std::shared_ptr<uint32_t> offsets, uint32_t rows,
                    std::shared_ptr<uint32_t> order) {
  auto items = on_device<Item>(rows);
  return with_scratch([=](void *scratch, size_t &bytes) {
    if (scratch)
      make_items<<<rows / 256 + 1, 256>>>(text.get(), offsets.get(), rows, items.get(), order.get());
    return cub::DeviceMergeSort::StableSortPairs(scratch, bytes, items.get(), order.get(), int(rows),
                                                 TextLess{text.get()});
  });
}

Trial text_argsort_case(size_t rows) {
  std::ifstream file(rows_path, std::ios::binary);
  std::string values, line;
  std::vector<uint32_t> ends = {0};
  for (; ends.size() <= rows; line.clear()) {
    std::getline(file, line);
    if ((values += line).size() > UINT32_MAX)
      throw std::runtime_error("the text is too long for offsets of 32 bits");
    ends.push_back(values.size());
  }
  auto text = on_device<uint64_t>(values.size() / 8 + 2);
  auto offsets = on_device<uint32_t>(rows + 1), order = on_device<uint32_t>(rows);
  check(cudaMemcpy(text.get(), values.data(), values.size(), cudaMemcpyHostToDevice));
  check(cudaMemcpy(offsets.get(), ends.data(), 4 * ends.size(), cudaMemcpyHostToDevice));
  const Step work = faster_of(text_sort_step<Place>(text, offsets, rows, order),
                              text_sort_step<Headed>(text, offsets, rows, order), [] {});
  return {work, [=] { return checksum(order.get(), rows); }};
}
