// The map cases: building and probing a table that knows the number of keys, at its best load.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "map_table.cuh"
#include "protocol.hpp"

__global__ void sum_found_kernel(MapView map, const uint32_t *keys, uint32_t packs,
                                 uint32_t *total) {
  uint32_t sum = 0;
  for (uint32_t pack = blockIdx.x * BLOCK + threadIdx.x; pack < packs; pack += gridDim.x * BLOCK) {
    const auto found = map.find(load_pack<4>(keys, pack));
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sum += uint32_t(found.items[i] >> 32);
  }
  __shared__ cub::BlockReduce<uint32_t, BLOCK>::TempStorage storage;
  sum = cub::BlockReduce<uint32_t, BLOCK>(storage).Sum(sum);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

template <int BITS, bool TIMES_BUILD> Trial map_probe_case(size_t length) {
  const Sides sides(BITS, 0, length);
  auto values = generated(sides.built.length, Input::Random), sum = on_device<uint32_t>(1);
  auto total = pinned<uint32_t>();
  const uint32_t packs = padded(length) / 4;
  const int blocks = resident_blocks(sum_found_kernel, BLOCK, 0, packs);
  Fastest methods;
  for (const uint32_t buckets : map_sizes(sides.built.groups)) {
    const Map map{buckets};
    map.build(sides.built, values.get());
    methods.enter([=] {
      if (TIMES_BUILD)
        map.build(sides.built, values.get());
      check(cudaMemsetAsync(sum.get(), 0, 4));
      sum_found_kernel<<<blocks, BLOCK>>>(map.view(), sides.asked.column.get(), packs, sum.get());
      check(cudaGetLastError());
      check(cudaMemcpyAsync(total.get(), sum.get(), 4, cudaMemcpyDeviceToHost));
      wait_for_device();
    });
  }
  return {methods.best, [=] { return checksum_term(0, *total); }};
}

// The entries have no order, so each key stands for its value's place.
__global__ void entries_checksum_kernel(MapView map, unsigned long long *total) {
  unsigned long long sum = 0;
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < size_t(map.buckets) * 2; i += GRID * BLOCK)
    if (const MapSlot held = map.slots[i])
      sum += checksum_term(uint32_t(held), held >> 32);
  atomicAdd(total, sum);
}

template <Spread SPREAD, int BITS> Trial map_build_case(size_t length) {
  const auto keys = labelled<Narrow>(Grouping::of(SPREAD, BITS, length));
  auto values = generated(length, Input::Random);
  auto latest = std::make_shared<MapView>();
  Fastest methods;
  for (const uint32_t buckets : map_sizes(keys.groups)) {
    methods.enter([=, map = Map{buckets}] {
      map.build(keys, values.get());
      *latest = map.view();
      wait_for_device();
    });
  }
  return {methods.best, [=] {
            auto total = on_device<unsigned long long>(1);
            entries_checksum_kernel<<<GRID, BLOCK>>>(*latest, total.get());
            check(cudaGetLastError());
            uint64_t entries = 0;
            check(cudaMemcpy(&entries, total.get(), sizeof entries, cudaMemcpyDeviceToHost));
            return pair_checksum(keys.groups, entries);
          }};
}

Cases map_cases() {
  return {
      {"map-64k", map_probe_case<16, true>},
      {"map-4m", map_probe_case<22, true>},
      {"map-probe-64k", map_probe_case<16, false>},
      {"map-probe-4m", map_probe_case<22, false>},
      {"map-build-4m", map_build_case<Spread::Even, 22>},
      {"map-build-distinct", map_build_case<Spread::Distinct, 30>},
  };
}
