// The group-by cases: the fastest of several hash tables that know the number of groups, and a
// sort.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/tuple>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include "group_table.cuh"
#include "protocol.hpp"

template <class V> __global__ void values_kernel(V *values, size_t length, int columns) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK) {
    for (int column = 0; column < columns; ++column) {
      V &value = values[column * padded(length) + i];
      if constexpr (std::is_same_v<V, float>)
        value = Steps::key({}, i);
      else
        value = sizeof(V) == 4 ? random_key(i) : scramble(i * columns + column);
    }
  }
}

struct IsFilled {
  template <class Slot> __host__ __device__ bool operator()(const Slot &slot) const {
    return slot.key != 0;
  }
};

template <class R> struct SplitSlot {
  __host__ __device__ cuda::std::tuple<typename R::Key, typename R::Sums>
  operator()(const typename R::Slot &slot) const {
    return {slot.key, slot.sums};
  }
};

// The input and the output that every method shares.
template <class K, class V, int COLUMNS> struct GroupBy {
  using R = Rows<K, V, COLUMNS>;
  using Sums = typename R::Sums;

  Keys<K> keys;
  std::shared_ptr<V> values = on_device<V>(std::max<size_t>(COLUMNS * padded(keys.length), 1));
  std::shared_ptr<K> out_keys = on_device<K>(keys.groups);
  std::shared_ptr<Sums> out_sums = on_device<Sums>(keys.groups);
  std::shared_ptr<int> count = pinned<int>();

  // Clears a table of `size` slots, fills it, gathers the groups and sorts them. A block table of
  // size 0 is none.
  Step by_hashing(uint32_t size, BlockTable own) const {
    const R rows{keys.column.get(), values.get(), keys.length};
    const size_t shared = own.bytes<R>(), packs = blocks_for(keys.length, R::PACKED);
    const int blocks = own.size > 0
                           ? resident_blocks(group_by_block<R>, GROUP_THREADS, shared, packs)
                           : resident_blocks(group_globally<R>, GROUP_THREADS, 0, packs);
    auto slots = on_device<typename R::Slot>(size);
    auto found_keys = on_device<K>(keys.groups);
    auto found_sums = on_device<Sums>(keys.groups);
    auto gather = [=, *this](void *scratch, size_t &bytes) {
      auto columns = thrust::make_zip_iterator(found_keys.get(), found_sums.get());
      auto out = thrust::make_transform_output_iterator(columns, SplitSlot<R>());
      return cub::DeviceSelect::If(scratch, bytes, slots.get(), out, count.get(), size, IsFilled());
    };
    auto sort = [=, *this](void *scratch, size_t &bytes) {
      // CUB is tuned for plain numbers.
      using Sorted = std::conditional_t<R::SUMS == 1, V, Sums>;
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, found_keys.get(), out_keys.get(),
                                             reinterpret_cast<const Sorted *>(found_sums.get()),
                                             reinterpret_cast<Sorted *>(out_sums.get()),
                                             keys.groups);
    };
    const Step finish = with_scratch(in_turn(gather, sort));
    return [=] {
      const GroupTable<R> table{slots.get(), size};
      check(cudaMemsetAsync(table.slots, 0, size * sizeof *table.slots));
      if (own.size > 0)
        group_by_block<R><<<blocks, GROUP_THREADS, shared>>>(rows, table, own);
      else
        group_globally<R><<<blocks, GROUP_THREADS>>>(rows, table);
      check(cudaGetLastError());
      finish();
    };
  }

  Step by_sorting() const {
    const int length = keys.length;
    auto sorted_keys = on_device<K>(length);
    auto sorted_values = on_device<V>(COLUMNS > 0 ? length : 1);
    V *const sums = reinterpret_cast<V *>(out_sums.get());
    auto sort = [=, *this](void *scratch, size_t &bytes) {
      const K *from = keys.column.get();
      K *to = sorted_keys.get();
      V *moved = sorted_values.get();
      return COLUMNS == 0 ? cub::DeviceRadixSort::SortKeys(scratch, bytes, from, to, length)
                          : cub::DeviceRadixSort::SortPairs(scratch, bytes, from, to, values.get(),
                                                            moved, length);
    };
    auto reduce = [=, *this](void *scratch, size_t &bytes) {
      K *from = sorted_keys.get(), *to = out_keys.get();
      V *moved = sorted_values.get();
      if constexpr (COLUMNS == 0)
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, from, to, sums, count.get(),
                                                  length);
      else
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, from, to, moved, sums, count.get(),
                                              cuda::std::plus<>(), length);
    };
    return with_scratch(in_turn(sort, reduce));
  }

  // The block tables worth trying: those that hold every group, or else caches of the first keys.
  std::vector<BlockTable> block_tables(size_t room) const {
    std::vector<BlockTable> tables;
    const size_t groups = keys.groups;
    for (const uint32_t copies : {1, 4, 32}) {
      const size_t most = room / BlockTable{1, copies, 0}.bytes<R>();
      if (most < groups + groups / 8) {
        tables.push_back({uint32_t(most * 2 / 5), copies, 2});
        continue;
      }
      for (const size_t slots_each : {2, 3, 6, 16}) {
        const uint32_t size = std::min(groups * slots_each, most);
        tables.push_back({size, copies, size});
        if (size == most)
          break;
      }
    }
    return tables;
  }

  Step fastest() const {
    const int room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    check(
        cudaFuncSetAttribute(group_by_block<R>, cudaFuncAttributeMaxDynamicSharedMemorySize, room));
    const size_t groups = keys.groups;
    Fastest methods;
    for (const BlockTable own : block_tables(room))
      methods.enter(by_hashing(groups * 2, own));
    // With few groups, a global table alone has its atomics queue up on a few addresses.
    for (const size_t halves : {3, 4, 8, 16})
      if (groups > 1024 && (halves <= 4 || groups <= 1 << 22))
        methods.enter(by_hashing(groups * halves / 2 + 1, {}));
    // Several columns come only with few groups, where a sort has no chance.
    if constexpr (COLUMNS <= 1)
      methods.enter(by_sorting());
    return methods.best;
  }
};

template <class Label, class V, int COLUMNS> Trial group_trial(Grouping grouping) {
  using Job = GroupBy<typename Label::Key, V, COLUMNS>;
  const Job job{labelled<Label>(grouping)};
  values_kernel<<<GRID, BLOCK>>>(job.values.get(), grouping.length, COLUMNS);
  check(cudaGetLastError());
  const Step work = job.fastest();
  // What the other methods left must not pass for this one's result.
  check(cudaMemset(job.out_sums.get(), 0, job.keys.groups * sizeof(typename Job::Sums)));
  wait_for_device();
  return {work, [=] {
            const V *sums = reinterpret_cast<const V *>(job.out_sums.get());
            return pair_checksum(checksum(job.out_keys.get(), *job.count),
                                 checksum(sums, size_t(*job.count) * Job::R::SUMS));
          }};
}

template <class Label, class V, Spread SPREAD, int BITS, int COLUMNS = 1>
Trial group_case(size_t length) {
  return group_trial<Label, V, COLUMNS>(Grouping::of(SPREAD, BITS, length));
}

Cases group_cases() {
  using U32 = uint32_t;
  using U64 = unsigned long long;
  return {
      {"group-sum-16", group_case<Narrow, U32, Spread::Even, 4>},
      {"group-sum-256", group_case<Narrow, U32, Spread::Even, 8>},
      {"group-sum-4k", group_case<Narrow, U32, Spread::Even, 12>},
      {"group-sum-64k", group_case<Narrow, U32, Spread::Even, 16>},
      {"group-sum-1m", group_case<Narrow, U32, Spread::Even, 20>},
      {"group-sum-4m", group_case<Narrow, U32, Spread::Even, 22>},
      {"group-sum-16m", group_case<Narrow, U32, Spread::Even, 24>},
      {"group-sum-distinct", group_case<Narrow, U32, Spread::Distinct, 30>},
      {"group-sum-u64-16", group_case<Wide, U64, Spread::Even, 4>},
      {"group-sum-u64-256", group_case<Wide, U64, Spread::Even, 8>},
      {"group-sum-u64-4k", group_case<Wide, U64, Spread::Even, 12>},
      {"group-sum-u64-64k", group_case<Wide, U64, Spread::Even, 16>},
      {"group-sum-u64-1m", group_case<Wide, U64, Spread::Even, 20>},
      {"group-sum-u64-4m", group_case<Wide, U64, Spread::Even, 22>},
      {"group-sum-u64-16m", group_case<Wide, U64, Spread::Even, 24>},
      {"group-sum-u64-distinct", group_case<Wide, U64, Spread::Distinct, 30>},
      {"group-sum-f32-16", group_case<Narrow, float, Spread::Even, 4>},
      {"group-sum-f32-4k", group_case<Narrow, float, Spread::Even, 12>},
      {"group-sum-f32-zipf-4k", group_case<Narrow, float, Spread::Zipf, 12>},
      {"group-counts-16", group_case<Narrow, U32, Spread::Even, 4, 0>},
      {"group-counts-1m", group_case<Narrow, U32, Spread::Even, 20, 0>},
      {"group-five-16", group_case<Narrow, U64, Spread::Even, 4, 5>},
      {"group-five-256", group_case<Narrow, U64, Spread::Even, 8, 5>},
      {"group-five-4k", group_case<Narrow, U64, Spread::Even, 12, 5>},
      {"group-zipf-4k", group_case<Narrow, U32, Spread::Zipf, 12>},
      {"group-zipf-1m", group_case<Narrow, U32, Spread::Zipf, 20>},
      {"group-heavy-4k", group_case<Narrow, U32, Spread::Heavy, 12>},
      {"group-heavy-1m", group_case<Narrow, U32, Spread::Heavy, 20>},
      {"group-high-bits-4k", group_case<HighBits, U64, Spread::Even, 12>},
      {"group-high-bits-1m", group_case<HighBits, U64, Spread::Even, 20>},
      {"group-late-1m", group_case<Narrow, U32, Spread::Late, 20>},
  };
}
