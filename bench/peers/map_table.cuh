// A map from `u32` to `u32` by open addressing. A slot packs a value above its key, and is 0 if
// empty. Probing is linear, and a look-up reads a bucket of two slots at a time.
#pragma once

#include "grouping.cuh"
#include "hashing.cuh"

using MapSlot = unsigned long long;

struct MapView {
  MapSlot *slots;
  uint32_t buckets;

  // Keeps the greatest value of each key. With `UNIQUE`, no key may come twice.
  template <bool UNIQUE> __device__ void insert(uint32_t key, uint32_t value) const {
    const MapSlot entry = MapSlot(value) << 32 | key;
    for (uint32_t slot = home(key, buckets) * 2;; slot = after(slot, buckets * 2)) {
      MapSlot held = UNIQUE ? 0 : slots[slot];
      if (held == 0 && (held = atomicCAS(&slots[slot], 0, entry)) == 0)
        return;
      if (!UNIQUE && uint32_t(held) == key) {
        if (held < entry)
          atomicMax(&slots[slot], entry);
        return;
      }
    }
  }

  __device__ uint4 bucket(uint32_t index) const {
    return __ldg(reinterpret_cast<const uint4 *>(slots) + index);
  }

  // The slot of each key, or 0, as for key 0. All the first loads are under way at once.
  template <int N> __device__ Pack<MapSlot, N> find(const Pack<uint32_t, N> &keys) const {
    uint4 first[N];
#pragma unroll
    for (int i = 0; i < N; ++i)
      first[i] = bucket(home(keys.items[i], buckets));
    Pack<MapSlot, N> found;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const uint32_t key = keys.items[i];
      uint4 two = first[i];
      for (uint32_t index = home(key, buckets); two.x != key && two.z != key && two.z != 0;)
        two = bucket(index = after(index, buckets));
      found.items[i] = two.x == key   ? MapSlot(two.y) << 32 | key
                       : two.z == key ? MapSlot(two.w) << 32 | key
                                      : 0;
    }
    return found;
  }
};

// With no `values`, a key's value is its row. The last rows go first, so that few are replaced.
template <bool UNIQUE>
__global__ void insert_kernel(MapView map, const uint32_t *keys, const uint32_t *values,
                              uint32_t length) {
  const uint32_t turn = blockIdx.x * BLOCK + threadIdx.x;
  if (turn < length) {
    const uint32_t row = length - 1 - turn;
    map.insert<UNIQUE>(__ldcs(keys + row), values ? __ldcs(values + row) : row);
  }
}

__global__ void rows_to_values_kernel(MapView map, const uint32_t *values) {
  const uint32_t slot = blockIdx.x * BLOCK + threadIdx.x;
  const MapSlot held = slot < map.buckets * 2 ? map.slots[slot] : 0;
  if (held != 0)
    map.slots[slot] = MapSlot(values[held >> 32]) << 32 | uint32_t(held);
}

struct Map {
  uint32_t buckets;
  std::shared_ptr<MapSlot> slots = on_device<MapSlot>(size_t(buckets) * 2);

  MapView view() const { return {slots.get(), buckets}; }

  // Of equal keys the last wins. It does not wait.
  void build(const Keys<uint32_t> &keys, const uint32_t *values) const {
    const int blocks = blocks_for(keys.length, BLOCK);
    check(cudaMemsetAsync(slots.get(), 0, size_t(buckets) * 2 * sizeof(MapSlot)));
    if (size_t(keys.groups) == keys.length) {
      insert_kernel<true><<<blocks, BLOCK>>>(view(), keys.column.get(), values, keys.length);
    } else {
      insert_kernel<false><<<blocks, BLOCK>>>(view(), keys.column.get(), nullptr, keys.length);
      rows_to_values_kernel<<<blocks_for(size_t(buckets) * 2, BLOCK), BLOCK>>>(view(), values);
    }
    check(cudaGetLastError());
  }
};

// The sizes worth trying for so many keys, in buckets: loads from 0.8 down to a 16th.
std::vector<uint32_t> map_sizes(size_t keys) {
  std::vector<uint32_t> sizes;
  for (const size_t eighths : {5, 6, 8, 12, 16, 32, 64})
    if (eighths <= 12 || keys <= 1 << 22)
      sizes.push_back(keys * eighths / 8 + 1);
  return sizes;
}

// Unique keys to build from, and `length` to look up, of which one in 2^`miss_bits` is there.
struct Sides {
  Keys<uint32_t> built, asked;

  Sides(int most_bits, int miss_bits, size_t length) {
    const int bits = Grouping::of(Spread::Even, most_bits, length).bits;
    built = labelled<Narrow>({Spread::Distinct, bits, size_t(1) << bits});
    asked = labelled<Narrow>({Spread::Even, bits + miss_bits, length});
  }
};
