// Sums by key in a hash table with linear probing, behind a table in each block's shared memory.
#pragma once

#include "grouping.cuh"
#include "hashing.cuh"

constexpr int GROUP_THREADS = 1024;

// Rows of a key and `COLUMNS` values, a column after another. With no column, each row counts 1.
template <class K, class V, int COLUMNS> struct Rows {
  using Key = K;
  using Value = V;
  static constexpr int SUMS = COLUMNS > 0 ? COLUMNS : 1;
  static constexpr int PACKED = 16 / (sizeof(K) > sizeof(V) ? sizeof(K) : sizeof(V));
  using Sums = Pack<V, SUMS>;

  struct alignas(sizeof(K) + sizeof(Sums) == 16 ? 16 : 8) Slot {
    K key;
    Sums sums;
  };

  const K *keys;
  const V *values;
  size_t length;

  // Shares the rows out among the grid's threads.
  template <class Visit> __device__ void for_each(Visit visit) const {
    const uint32_t packs = (length + PACKED - 1) / PACKED, step = gridDim.x * GROUP_THREADS;
    for (uint32_t pack = blockIdx.x * GROUP_THREADS + threadIdx.x; pack < packs; pack += step) {
      const auto own = load_pack<PACKED>(keys, pack);
      Sums sums[PACKED];
#pragma unroll
      for (int column = 0; column < SUMS; ++column) {
        Pack<V, PACKED> loaded{};
        if constexpr (COLUMNS > 0)
          loaded = load_pack<PACKED>(values + column * padded(length), pack);
#pragma unroll
        for (int row = 0; row < PACKED; ++row)
          sums[row].items[column] = COLUMNS > 0 ? loaded.items[row] : V(1);
      }
#pragma unroll
      for (int row = 0; row < PACKED; ++row)
        if (own.items[row] != 0)
          visit(own.items[row], sums[row]);
    }
  }
};

// Whether a slot is now this key's. A slot's key is written once, so a stale read can only give 0.
template <class Key> __device__ bool claim(Key *slot, Key key) {
  Key held = *slot;
  if (held == key)
    return true;
  if (held != 0)
    return false;
  held = atomicCAS(slot, Key(0), key);
  return held == 0 || held == key;
}

template <class R> struct GroupTable {
  typename R::Slot *slots;
  uint32_t size;

  __device__ void add(typename R::Key key, const typename R::Sums &sums) const {
    uint32_t slot = home(key, size);
    while (!claim(&slots[slot].key, key))
      slot = after(slot, size);
#pragma unroll
    for (int column = 0; column < R::SUMS; ++column)
      atomicAdd(&slots[slot].sums.items[column], sums.items[column]);
  }
};

// A block's table. Each sum has `copies`, a power of two, so that a warp's lanes seldom meet. A row
// that finds no slot in `probes` steps goes to the global table.
struct BlockTable {
  uint32_t size, copies, probes;

  template <class R> __host__ __device__ size_t bytes() const {
    return size * (sizeof(typename R::Key) + copies * sizeof(typename R::Sums));
  }
};

// Shared memory adds 32-bit integers natively, so 64 bits are two words `plane` apart, with a
// carry.
template <class V> __device__ void add_shared(uint32_t *word, uint32_t plane, V value) {
  if constexpr (sizeof(V) == 4) {
    atomicAdd(reinterpret_cast<V *>(word), value);
  } else {
    const uint32_t low = value, before = atomicAdd(word, low);
    atomicAdd(word + plane, uint32_t(value >> 32) + (before + low < low));
  }
}

template <class V> __device__ V read_shared(const uint32_t *word, uint32_t plane) {
  if constexpr (sizeof(V) == 4)
    return *reinterpret_cast<const V *>(word);
  else
    return V(word[plane]) << 32 | word[0];
}

template <class R>
__global__ __launch_bounds__(GROUP_THREADS) void group_globally(R rows, GroupTable<R> table) {
  rows.for_each([&](typename R::Key key, const typename R::Sums &sums) { table.add(key, sums); });
}

template <class R>
__global__ __launch_bounds__(GROUP_THREADS) void group_by_block(R rows, GroupTable<R> table,
                                                                BlockTable own) {
  using Key = typename R::Key;
  using Value = typename R::Value;
  extern __shared__ unsigned long long group_memory[];
  Key *const keys = reinterpret_cast<Key *>(group_memory);
  uint32_t *const words = reinterpret_cast<uint32_t *>(keys + own.size);
  const uint32_t plane = own.size * own.copies, per_column = plane * uint32_t(sizeof(Value) / 4);

  for (uint32_t slot = threadIdx.x; slot < own.size; slot += GROUP_THREADS)
    keys[slot] = 0;
  for (uint32_t word = threadIdx.x; word < per_column * R::SUMS; word += GROUP_THREADS)
    words[word] = 0;
  __syncthreads();

  uint32_t *const own_copy = words + (threadIdx.x & (own.copies - 1));
  rows.for_each([&](Key key, const typename R::Sums &sums) {
    uint32_t slot = home(key, own.size), left = own.probes;
    while (!claim(&keys[slot], key) && --left > 0)
      slot = after(slot, own.size);
    if (left == 0)
      return table.add(key, sums);
#pragma unroll
    for (int column = 0; column < R::SUMS; ++column)
      add_shared(own_copy + column * per_column + slot * own.copies, plane, sums.items[column]);
  });
  __syncthreads();

  for (uint32_t slot = threadIdx.x; slot < own.size; slot += GROUP_THREADS) {
    if (keys[slot] == 0)
      continue;
    typename R::Sums sums{};
    for (uint32_t turn = 0; turn < own.copies; ++turn) {
      const uint32_t *copy = words + slot * own.copies + ((slot + turn) & (own.copies - 1));
#pragma unroll
      for (int column = 0; column < R::SUMS; ++column)
        sums.items[column] += read_shared<Value>(copy + column * per_column, plane);
    }
    table.add(keys[slot], sums);
  }
}
