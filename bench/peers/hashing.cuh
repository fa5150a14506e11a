// What the hash tables share: the hash, wide loads of their input, and the size of a launch.
#pragma once

#include <cstring>

#include "memory.cuh"

constexpr unsigned WHOLE_WARP = ~0u;

// Where among `places` the search for a key starts.
__device__ inline uint32_t home(uint32_t key, uint32_t places) {
  return __umulhi(key * 0x9e3779b1u, places);
}

__device__ inline uint32_t home(unsigned long long key, uint32_t places) {
  return __umulhi(uint32_t(key * 0x9e3779b97f4a7c15ull >> 32), places);
}

__device__ inline uint32_t after(uint32_t place, uint32_t places) {
  return place + 1 == places ? 0 : place + 1;
}

template <class T, int N> struct Pack { T items[N]; };

// One load of 8 or 16 bytes, marked as streaming so that the cache keeps the table.
template <int N, class T> __device__ Pack<T, N> load_pack(const T *column, size_t index) {
  using Vector = std::conditional_t<sizeof(T) * N == 16, uint4, uint2>;
  static_assert(sizeof(Vector) == sizeof(Pack<T, N>));
  const Vector vector = __ldcs(reinterpret_cast<const Vector *>(column) + index);
  Pack<T, N> pack;
  memcpy(&pack, &vector, sizeof pack);
  return pack;
}

__device__ inline uint32_t warp_sum(uint32_t value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(WHOLE_WARP, value, distance);
  return value;
}

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0, value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

int blocks_for(size_t items, int per_block) { return (items + per_block - 1) / per_block; }

// As many blocks as run at once, or fewer if that gives each item a thread.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads, size_t shared_bytes, size_t items) {
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes));
  return std::min(each * device_attribute(cudaDevAttrMultiProcessorCount),
                  blocks_for(items, threads));
}
