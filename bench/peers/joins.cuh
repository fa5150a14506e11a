// The join cases: a map from the right side's unique keys to their rows, and one pass over the left
// side that probes it and writes the matches in order.
#pragma once

#include "map_table.cuh"
#include "protocol.hpp"

using JoinRow = unsigned long long;
using TileState = unsigned long long;

constexpr int JOIN_THREADS = 512, JOIN_WARPS = JOIN_THREADS / 32;

// A tile's state is 0, then its own count of matches, then the count up to its end.
constexpr TileState OWN_COUNT = 1ull << 32, RUNNING_COUNT = 2ull << 32;

// A decoupled look-back, by the first warp of a block.
__device__ uint32_t matches_before_tile(volatile TileState *states, uint32_t own) {
  const int lane = threadIdx.x;
  if (lane == 0)
    states[blockIdx.x] = OWN_COUNT | own;
  uint32_t before = 0, running = 0;
  for (int tile = int(blockIdx.x) - 1 - lane; running == 0; tile -= 32) {
    TileState state = RUNNING_COUNT;
    do {
      if (tile >= 0)
        state = states[tile];
    } while (__any_sync(WHOLE_WARP, state == 0));
    running = __ballot_sync(WHOLE_WARP, state >= RUNNING_COUNT);
    const bool is_covered = (running & ((1u << lane) - 1)) != 0;
    before += warp_sum(is_covered ? 0 : uint32_t(state));
  }
  if (lane == 0)
    states[blockIdx.x] = RUNNING_COUNT | (before + own);
  return before;
}

struct Matches {
  JoinRow *left, *right;
  uint32_t *count;
};

// A warp takes `ITEMS` runs of 32 rows, so that its loads and its stores are both contiguous.
template <int ITEMS>
__global__ __launch_bounds__(JOIN_THREADS) void join_kernel(MapView map, const uint32_t *keys,
                                                            uint32_t length, TileState *states,
                                                            Matches out) {
  __shared__ uint32_t warp_counts[JOIN_WARPS], tile_start;
  const uint32_t lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const uint32_t first_row = (blockIdx.x * JOIN_WARPS + warp) * 32 * ITEMS + lane;
  Pack<uint32_t, ITEMS> own;
#pragma unroll
  for (int i = 0; i < ITEMS; ++i)
    own.items[i] = first_row + 32 * i < length ? __ldcs(keys + first_row + 32 * i) : 0;
  const auto found = map.find(own);

  uint32_t count = 0;
#pragma unroll
  for (int i = 0; i < ITEMS; ++i)
    count += __popc(__ballot_sync(WHOLE_WARP, found.items[i] != 0));
  if (lane == 0)
    warp_counts[warp] = count;
  __syncthreads();
  if (warp == 0) {
    const uint32_t in_tile = warp_sum(lane < JOIN_WARPS ? warp_counts[lane] : 0);
    const uint32_t before = matches_before_tile(states, in_tile);
    if (lane == 0)
      tile_start = before;
    if (lane == 0 && blockIdx.x == gridDim.x - 1)
      *out.count = before + in_tile;
  }
  __syncthreads();

  uint32_t start = tile_start + warp_sum(lane < warp ? warp_counts[lane] : 0);
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) {
    const uint32_t hits = __ballot_sync(WHOLE_WARP, found.items[i] != 0);
    if (found.items[i] != 0) {
      const uint32_t place = start + __popc(hits & ((1u << lane) - 1));
      __stcs(out.left + place, JoinRow(first_row + 32 * i));
      __stcs(out.right + place, found.items[i] >> 32);
    }
    start += __popc(hits);
  }
}

template <int ITEMS> Step join_step(const Sides &sides, const Map &map, Matches out) {
  const int tiles = blocks_for(sides.asked.length, JOIN_THREADS * ITEMS);
  auto states = on_device<TileState>(tiles);
  return [=] {
    map.build(sides.built, nullptr);
    check(cudaMemsetAsync(states.get(), 0, tiles * sizeof(TileState)));
    join_kernel<ITEMS><<<tiles, JOIN_THREADS>>>(map.view(), sides.asked.column.get(),
                                                sides.asked.length, states.get(), out);
    check(cudaGetLastError());
    wait_for_device();
  };
}

template <int BITS, int MISS_BITS> Trial join_case(size_t length) {
  const Sides sides(BITS, MISS_BITS, length);
  auto left = on_device<JoinRow>(length), right = on_device<JoinRow>(length);
  auto count = pinned<uint32_t>();
  const Matches out{left.get(), right.get(), count.get()};
  Fastest methods;
  for (const uint32_t buckets : map_sizes(sides.built.groups)) {
    const Map map{buckets};
    methods.enter(join_step<4>(sides, map, out));
    methods.enter(join_step<8>(sides, map, out));
  }
  // What the other methods left must not pass for this one's result.
  check(cudaMemset(out.right, 0, length * sizeof(JoinRow)));
  wait_for_device();
  return {methods.best, [=] {
            return pair_checksum(checksum(left.get(), *count), checksum(right.get(), *count));
          }};
}

Cases join_cases() {
  return {
      {"join-64k", join_case<16, 0>},
      {"join-4m", join_case<22, 0>},
      {"join-half-4m", join_case<22, 1>},
  };
}
