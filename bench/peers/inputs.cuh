// The inputs and the checksum of `data.h` and `keys.cuh`, worked out on the GPU.
#pragma once

#include <cstdint>
#include <fstream>
#include <vector>

#define SHARED(...) __host__ __device__ inline __VA_ARGS__
#include "data.h"
#include "keys.cuh"
#include "memory.cuh"

constexpr int GRID = 1024, BLOCK = 256;

enum class Input { Random, Ascending };

__global__ void generate_kernel(uint32_t *out, size_t length, Input input) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK)
    out[i] = input == Input::Random ? random_key(i) : uint32_t(i);
}

void generate(uint32_t *out, size_t length, Input input) {
  generate_kernel<<<GRID, BLOCK>>>(out, length, input);
  check(cudaGetLastError());
  wait_for_device();
}

std::shared_ptr<uint32_t> generated(size_t length, Input input) {
  auto out = on_device<uint32_t>(length);
  generate(out.get(), length, input);
  return out;
}

std::shared_ptr<unsigned char> file;
size_t file_length;

void load_file(const char *path) {
  std::ifstream stream(path, std::ios::binary | std::ios::ate);
  std::vector<char> bytes(file_length = stream.tellg());
  stream.seekg(0).read(bytes.data(), file_length);
  file = on_device<unsigned char>(file_length);
  check(cudaMemcpy(file.get(), bytes.data(), file_length, cudaMemcpyDefault));
}

template <class Shape> __global__ void draw_kernel(typename Shape::Key *out, Draw draw) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < draw.length; i += GRID * BLOCK)
    out[i] = Shape::key(draw, i);
}

template <class Shape> void draw(typename Shape::Key *out, size_t length) {
  draw_kernel<Shape><<<GRID, BLOCK>>>(out, {length, file.get(), file_length});
  check(cudaGetLastError());
  wait_for_device();
}

__global__ void divide_kernel(uint32_t *values, size_t length, uint32_t divisor) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK)
    values[i] /= divisor;
}

std::shared_ptr<uint32_t> quotients(size_t length, Input input, uint32_t divisor) {
  auto out = generated(length, input);
  divide_kernel<<<GRID, BLOCK>>>(out.get(), length, divisor);
  check(cudaGetLastError());
  return out;
}

// Uniform keys, with only the bits of `mask`, modulo `limit`.
__global__ void masked_kernel(uint32_t *out, size_t length, uint32_t mask, uint64_t limit) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK)
    out[i] = (random_key(i) & mask) % limit;
}

std::shared_ptr<uint32_t> masked(size_t length, uint32_t mask, uint64_t limit = 1ull << 32) {
  auto out = on_device<uint32_t>(length);
  masked_kernel<<<GRID, BLOCK>>>(out.get(), length, mask, limit);
  check(cudaGetLastError());
  wait_for_device();
  return out;
}

template <class Bits>
__global__ void checksum_kernel(const Bits *values, size_t length, unsigned long long *total) {
  unsigned long long sum = 0;
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK)
    sum += checksum_term(i, values[i]);
  atomicAdd(total, sum);
}

template <class T> uint64_t checksum(const T *values, size_t length) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  auto total = on_device<unsigned long long>(1);
  checksum_kernel<<<GRID, BLOCK>>>(reinterpret_cast<const Bits *>(values), length, total.get());
  check(cudaGetLastError());
  uint64_t result = 0;
  check(cudaMemcpy(&result, total.get(), sizeof result, cudaMemcpyDeviceToHost));
  return result;
}
