// The CUB peers' device and memory: device and pinned arrays, and the scratch of CUB and Thrust.
#pragma once

#include <cub/util_type.cuh>

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

void open_device(const std::string &name) {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, index));
    if (name == properties.name)
      return check(cudaSetDevice(index));
  }
  throw std::runtime_error("CUDA has no device named " + name);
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
  *memory = T{};
  return std::shared_ptr<T>(memory, [](T *unused) { cudaFreeHost(unused); });
}

// A call of CUB's, which only says how much scratch it needs if it is given none.
using Call = std::function<cudaError_t(void *, size_t &)>;
using Step = std::function<void()>;

// Two calls that share their scratch.
Call in_turn(Call first, Call second) {
  return [=](void *scratch, size_t &bytes) {
    size_t seconds = bytes;
    check(first(scratch, bytes));
    const cudaError_t status = second(scratch, seconds);
    bytes = std::max(bytes, seconds);
    return status;
  };
}

// Sizes and allocates the scratch of a call, and gives a function that makes it and waits.
Step with_scratch(Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  auto scratch = on_device<char>(bytes);
  return [=]() mutable {
    check(call(scratch.get(), bytes));
    wait_for_device();
  };
}

// Keeps the fastest of the methods entered, on the input that `restore` puts in place.
struct Fastest {
  using Clock = std::chrono::steady_clock;
  Step restore = [] {};
  Step best;
  Clock::duration best_time = Clock::duration::max();

  void enter(const Step &work) {
    auto time = [&] {
      restore();
      const auto start = Clock::now();
      work();
      return Clock::now() - start;
    };
    // A first run also loads the kernels, which only a short one notices.
    const auto first = time();
    const auto warm = first > std::chrono::milliseconds(300) ? first : std::min(time(), time());
    if (warm < best_time)
      best = work, best_time = warm;
  }
};

Step faster_of(const Step &one, const Step &other, const Step &restore) {
  Fastest methods{restore};
  methods.enter(one);
  methods.enter(other);
  return methods.best;
}

// The two halves of a column that a sort moves between.
template <class T> struct Column {
  std::shared_ptr<T> first, second;
  cub::DoubleBuffer<T> buffers;

  explicit Column(size_t length)
      : first(on_device<T>(length)), second(on_device<T>(length)),
        buffers(first.get(), second.get()) {}
};

// Serves Thrust's temporaries from one block, in place of a cudaMalloc for each. A block that is
// too small is replaced, which happens only in the run that warms up.
struct Arena {
  using value_type = char;
  static constexpr size_t ALIGNMENT = 256;
  std::vector<std::shared_ptr<char>> blocks;
  size_t capacity = 0, used = 0;

  char *allocate(std::ptrdiff_t bytes) {
    const size_t start = used;
    used += (bytes / ALIGNMENT + 1) * ALIGNMENT;
    if (used > capacity)
      blocks.push_back(on_device<char>(capacity = used));
    return blocks.back().get() + start;
  }
  void deallocate(char *, size_t) {}
};
