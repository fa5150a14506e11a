// The CUB peer's memory: device and pinned arrays, and the scratch of CUB and Thrust.
#pragma once

#include <cub/util_type.cuh>

#include <functional>
#include <memory>
#include <stdexcept>

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

void wait_for_device() { check(cudaStreamSynchronize(nullptr)); }

template <class T> std::shared_ptr<T> on_device(size_t length) {
  T *memory = nullptr;
  check(cudaMalloc(&memory, length * sizeof(T)));
  check(cudaMemset(memory, 0, length * sizeof(T)));
  return std::shared_ptr<T>(memory, [](T *unused) { cudaFree(unused); });
}

template <class T> std::shared_ptr<T> pinned() {
  T *memory = nullptr;
  check(cudaMallocHost(&memory, sizeof(T)));
  *memory = 0;
  return std::shared_ptr<T>(memory, [](T *unused) { cudaFreeHost(unused); });
}

// Sizes and allocates the scratch of a CUB call, and gives a function that makes it and waits.
std::function<void()> with_scratch(std::function<cudaError_t(void *, size_t &)> call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  auto scratch = on_device<char>(bytes);
  return [=]() mutable {
    check(call(scratch.get(), bytes));
    wait_for_device();
  };
}

// The two halves of a column that a sort moves between.
template <class T> struct Column {
  std::shared_ptr<T> first, second;
  cub::DoubleBuffer<T> buffers;

  explicit Column(size_t length)
      : first(on_device<T>(length)), second(on_device<T>(length)),
        buffers(first.get(), second.get()) {}
};

// Serves Thrust's small temporaries from one block, in place of a cudaMalloc for each.
struct Arena {
  using value_type = char;
  static constexpr size_t CAPACITY = 1 << 24, ALIGNMENT = 256;
  std::shared_ptr<char> block = on_device<char>(CAPACITY);
  size_t used = 0;

  char *allocate(std::ptrdiff_t bytes) {
    char *start = block.get() + used;
    used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (used > CAPACITY)
      throw std::runtime_error("Thrust asked for more scratch than was set aside");
    return start;
  }
  void deallocate(char *, size_t) {}
};
