// The benchmark's cases in CUB and Thrust, at their best: scratch allocated beforehand, 32-bit
// counts, double-buffered sorts, and scalar results written straight to pinned host memory.
//
// Usage: cub DEVICE_NAME FILE

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>
#if CUB_VERSION >= 300500
#include <cub/device/device_topk.cuh>
#include <cuda/execution>
#endif
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/reverse.h>
#include <thrust/set_operations.h>
#include <thrust/system/cuda/execution_policy.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "groups.cuh"
#include "inputs.cuh"
#include "joins.cuh"
#include "maps.cuh"
#include "memory.cuh"
#include "protocol.hpp"
#include "segments.cuh"
#include "text.cuh"

namespace {

Trial copy_case(size_t length) {
  auto in = generated(length, Input::Random), out = on_device<uint32_t>(length);
  auto work = [=] {
    check(cudaMemcpyAsync(out.get(), in.get(), length * 4, cudaMemcpyDeviceToDevice));
    wait_for_device();
  };
  return {work, [=] { return checksum(out.get(), length); }};
}

Trial sum_case(size_t length) {
  auto in = generated(length, Input::Random), total = pinned<uint32_t>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, in.get(), total.get(), int(length));
  });
  return {work, [=] { return checksum_term(0, *total); }};
}

struct EvenOrZero {
  __host__ __device__ uint64_t operator()(uint32_t x) const { return x % 2 == 0 ? x : 0; }
};

Trial fused_sum_case(size_t length) {
  auto in = generated(length, Input::Random);
  auto total = pinned<uint64_t>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, in.get(), total.get(), int(length),
                                              cuda::std::plus<>(), EvenOrZero(), uint64_t(0));
  });
  return {work, [=] { return checksum_term(0, *total); }};
}

template <class Shape> Trial scan_case(size_t length) {
  auto in = on_device<typename Shape::Key>(length), out = on_device<typename Shape::Key>(length);
  draw<Shape>(in.get(), length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, in.get(), out.get(), int(length));
  });
  return {work, [=] { return checksum(out.get(), length); }};
}

struct IsEven {
  __host__ __device__ bool operator()(uint32_t x) const { return x % 2 == 0; }
};

Trial filter_case(size_t length) {
  auto in = generated(length, Input::Random), out = on_device<uint32_t>(length);
  auto kept = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in.get(), out.get(), kept.get(), int(length),
                                 IsEven());
  });
  return {work, [=] { return checksum(out.get(), *kept); }};
}

Trial dedup_case(size_t length) {
  auto in = quotients(length, Input::Random, 1u << 31), out = on_device<uint32_t>(length);
  auto runs = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, in.get(), out.get(), runs.get(), int(length));
  });
  return {work, [=] { return checksum(out.get(), *runs); }};
}

// CUB leaves the second part reversed. Putting it in order is not timed.
Trial partition_case(size_t length) {
  auto in = generated(length, Input::Random), out = on_device<uint32_t>(length);
  auto even = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DevicePartition::If(scratch, bytes, in.get(), out.get(), even.get(), int(length),
                                    IsEven());
  });
  auto result = [=] {
    thrust::reverse(thrust::cuda::par, out.get() + *even, out.get() + length);
    return pair_checksum(checksum(out.get(), *even), checksum(out.get() + *even, length - *even));
  };
  return {work, result};
}

template <uint32_t RUN> Trial reduce_pairs_case(size_t length) {
  auto keys = quotients(length, Input::Ascending, RUN), values = generated(length, Input::Random);
  auto firsts = on_device<uint32_t>(length), sums = on_device<uint32_t>(length);
  auto runs = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.get(), firsts.get(), values.get(),
                                          sums.get(), runs.get(), cuda::std::plus<>(), int(length));
  });
  return {work, [=] {
            return pair_checksum(checksum(firsts.get(), *runs), checksum(sums.get(), *runs));
          }};
}

template <class Shape> Trial sort_case(size_t length) {
  auto keys = std::make_shared<Column<typename Shape::Key>>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys->buffers, int(length));
  });
  return {work, [=] { return checksum(keys->buffers.Current(), length); },
          [=] { draw<Shape>(keys->buffers.Current(), length); }};
}

template <class Shape> Trial sort_pairs_case(size_t length) {
  auto keys = std::make_shared<Column<typename Shape::Key>>(length);
  auto values = std::make_shared<Column<uint32_t>>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys->buffers, values->buffers,
                                           int(length));
  });
  auto result = [=] {
    return pair_checksum(checksum(keys->buffers.Current(), length),
                         checksum(values->buffers.Current(), length));
  };
  auto restore = [=] {
    draw<Shape>(keys->buffers.Current(), length);
    generate(values->buffers.Current(), length, Input::Ascending);
  };
  return {work, result, restore};
}

// The positions have 32 bits until the last step, which is quicker than to sort wide ones.
template <class Shape> Trial argsort_case(size_t length) {
  using Key = typename Shape::Key;
  auto keys = on_device<Key>(length), sorted = on_device<Key>(length);
  auto positions = generated(length, Input::Ascending), narrow = on_device<uint32_t>(length);
  auto order = on_device<uint64_t>(length);
  draw<Shape>(keys.get(), length);
  auto sort = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.get(), sorted.get(),
                                           positions.get(), narrow.get(), int(length));
  });
  auto work = [=] {
    sort();
    thrust::copy_n(thrust::device, narrow.get(), length, order.get());
  };
  return {work, [=] { return checksum(order.get(), length); }};
}

// thrust::partition_point reads every element; lower_bound is Thrust's quickest way to the answer.
Trial partition_point_case(size_t length) {
  auto in = generated(length, Input::Ascending);
  auto arena = std::make_shared<Arena>();
  auto point = std::make_shared<size_t>();
  auto work = [=] {
    const uint32_t *first = in.get(), target = search_target(length);
    *point = thrust::lower_bound(thrust::cuda::par(*arena), first, first + length, target) - first;
  };
  return {work, [=] { return checksum_term(0, *point); }, [=] { arena->used = 0; }};
}

Trial lower_bounds_case(size_t length) {
  auto in = generated(length, Input::Ascending), needles = masked(length, ~0u, length);
  auto out = on_device<uint32_t>(length);
  auto work = [=] {
    thrust::lower_bound(thrust::cuda::par, in.get(), in.get() + length, needles.get(),
                        needles.get() + length, out.get());
    wait_for_device();
  };
  return {work, [=] { return checksum(out.get(), length); }};
}

// The keys are read as `Sample`s, and the bins cover every one of those.
template <class Sample, class Level, int BINS, uint32_t MASK> Trial histogram_case(size_t length) {
  auto in = masked(length, MASK), counts = on_device<uint32_t>(BINS);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceHistogram::HistogramEven(
        scratch, bytes, reinterpret_cast<const Sample *>(in.get()), counts.get(), BINS + 1,
        Level(0), Level(1) << 8 * sizeof(Sample), int64_t(length * 4 / sizeof(Sample)));
  });
  return {work, [=] { return checksum(counts.get(), BINS); }};
}

#if CUB_VERSION >= 300500
// CUB's top-k gives its items in any order, so a sort of those follows.
template <uint32_t MASK> Trial top_k_case(size_t length) {
  namespace execution = cuda::execution;
  const int k = std::min<size_t>(length, 1000);
  auto in = masked(length, MASK), unordered = on_device<uint32_t>(k), out = on_device<uint32_t>(k);
  auto select = [=](void *scratch, size_t &bytes) {
    return cub::DeviceTopK::MaxKeys(scratch, bytes, in.get(), unordered.get(), int(length), k,
                                    execution::require(execution::determinism::not_guaranteed,
                                                       execution::output_ordering::unsorted));
  };
  auto sort = [=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, unordered.get(), out.get(), k);
  };
  return {with_scratch(in_turn(select, sort)), [=] { return checksum(out.get(), k); }};
}
#endif

// CUB has no selection that also parts the keys, so this sorts.
Trial select_nth_case(size_t length) {
  auto in = generated(length, Input::Random), out = on_device<uint32_t>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in.get(), out.get(), int(length));
  });
  return {work, [=] { return checksum(out.get() + length / 2, 1); }};
}

template <bool ALL_EQUAL> Trial sort_by_case(size_t length) {
  auto keys = on_device<uint32_t>(length);
  Trial trial;
  trial.work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, keys.get(), int(length),
                                                cuda::std::less<>());
  });
  trial.checksum = [=] { return checksum(keys.get(), length); };
  if (!ALL_EQUAL)
    trial.restore = [=] { generate(keys.get(), length, Input::Random); };
  return trial;
}

std::shared_ptr<uint32_t> sorted_halves(size_t length) {
  auto keys = generated(length, Input::Random), sorted = on_device<uint32_t>(length);
  for (const auto &[start, end] : {std::pair(size_t(0), length / 2), {length / 2, length}}) {
    with_scratch([&, start = start, end = end](void *scratch, size_t &bytes) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.get() + start,
                                            sorted.get() + start, int(end - start));
    })();
  }
  return sorted;
}

Trial merge_case(size_t length) {
  auto in = sorted_halves(length), out = on_device<uint32_t>(length);
  const int half = length / 2;
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceMerge::MergeKeys(scratch, bytes, in.get(), half, in.get() + half,
                                       int(length) - half, out.get());
  });
  return {work, [=] { return checksum(out.get(), length); }};
}

Trial union_case(size_t length) {
  auto in = sorted_halves(length), out = on_device<uint32_t>(length);
  auto arena = std::make_shared<Arena>();
  auto count = std::make_shared<size_t>();
  auto work = [=] {
    const uint32_t *first = in.get(), *middle = first + length / 2, *last = first + length;
    const auto policy = thrust::cuda::par(*arena);
    *count = thrust::set_union(policy, first, middle, middle, last, out.get()) - out.get();
  };
  return {work, [=] { return checksum(out.get(), *count); }, [=] { arena->used = 0; }};
}

template <size_t MEAN, size_t COPIES = 1> Trial segment_sum_case(size_t length) {
  const Segments segments(length, MEAN, COPIES);
  auto in = generated(length, Input::Random), sums = on_device<uint32_t>(segments.count);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in.get(), sums.get(), segments.count,
                                           segments.starts(), segments.ends());
  });
  return {work, [=] { return checksum(sums.get(), segments.count); }};
}

// Takes whichever of CUB's two segmented sorts is faster on this input.
template <size_t MEAN, size_t COPIES = 1> Trial segment_sort_case(size_t length) {
  const Segments segments(length, MEAN, COPIES);
  auto keys = std::make_shared<Column<uint32_t>>(length);
  auto restore = [=] { generate(keys->buffers.Current(), length, Input::Random); };
  auto mixed = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, keys->buffers, int(length),
                                              segments.count, segments.starts(), segments.ends());
  });
  auto radix = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys->buffers, int(length),
                                                   segments.count, segments.starts(),
                                                   segments.ends());
  });
  return {faster_of(mixed, radix, restore),
          [=] { return checksum(keys->buffers.Current(), length); }, restore};
}

struct InFrame {
  uint32_t frame;
  __host__ __device__ bool operator()(uint32_t x) const { return ((x ^ frame) & 1) == 0; }
};

struct FrameKey {
  __host__ __device__ uint32_t operator()(uint32_t x) const { return (x >> 8) & 0xffff; }
};

// A sort takes its length from the host, so each frame waits once, for the count of its keys.
Trial frames_case(size_t length) {
  constexpr uint32_t FRAMES = 100;
  auto in = generated(length, Input::Random), runs = on_device<uint32_t>(FRAMES);
  auto firsts = on_device<uint32_t>(length), lengths = on_device<uint32_t>(length);
  auto keys = std::make_shared<Column<uint32_t>>(length);
  auto kept = pinned<int>();
  auto select = [=](void *scratch, size_t &bytes, uint32_t frame) {
    auto out = thrust::make_transform_output_iterator(keys->buffers.Current(), FrameKey());
    check(cub::DeviceSelect::If(scratch, bytes, in.get(), out, kept.get(), int(length),
                                InFrame{frame}));
  };
  auto sort = [=](void *scratch, size_t &bytes, int count) {
    check(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys->buffers, count));
  };
  auto encode = [=](void *scratch, size_t &bytes, int count, uint32_t frame) {
    check(cub::DeviceRunLengthEncode::Encode(scratch, bytes, keys->buffers.Current(), firsts.get(),
                                             lengths.get(), runs.get() + frame, count));
  };
  size_t needs[3] = {};
  select(nullptr, needs[0], 0);
  sort(nullptr, needs[1], int(length));
  encode(nullptr, needs[2], int(length), 0);
  size_t bytes = *std::max_element(needs, needs + 3);
  auto scratch = on_device<char>(bytes);
  auto work = [=]() mutable {
    for (uint32_t frame = 0; frame < FRAMES; ++frame) {
      select(scratch.get(), bytes, frame);
      wait_for_device();
      const int count = *kept;
      sort(scratch.get(), bytes, count);
      encode(scratch.get(), bytes, count, frame);
    }
    wait_for_device();
  };
  return {work, [=] { return checksum(runs.get(), FRAMES); }};
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: cub DEVICE_NAME FILE\n";
    return 2;
  }
  Cases cases = {
      {"copy", copy_case},
      {"sum", sum_case},
      {"reduce-ordered", sum_case},
      {"filter-map-sum", fused_sum_case},
      {"scan", scan_case<Uniform>},
      {"scan-f32", scan_case<Steps>},
      {"filter", filter_case},
      {"dedup", dedup_case},
      {"partition", partition_case},
      {"reduce-pairs", reduce_pairs_case<16>},
      {"reduce-pairs-equal", reduce_pairs_case<UINT32_MAX>},
      {"sort", sort_case<Uniform>},
      {"sort-f32", sort_case<UniformF32>},
      {"sort-u64", sort_case<UniformU64>},
      {"sort-f64", sort_case<UniformF64>},
      {"sort-f32-bits", sort_case<BitsF32>},
      {"sort-f64-bits", sort_case<BitsF64>},
      {"sort-sorted", sort_case<Sorted>},
      {"sort-reversed", sort_case<Reversed>},
      {"sort-equal", sort_case<Equal>},
      {"sort-16-distinct", sort_case<Sixteen>},
      {"sort-zipf", sort_case<Zipf>},
      {"sort-normal", sort_case<Normal>},
      {"sort-20-bits", sort_case<Low20Bits>},
      {"sort-and-2", sort_case<And<2>>},
      {"sort-and-3", sort_case<And<3>>},
      {"sort-and-4", sort_case<And<4>>},
      {"sort-and-5", sort_case<And<5>>},
      {"sort-file", sort_case<Windows>},
      {"sort-pairs", sort_pairs_case<Uniform>},
      {"sort-pairs-u64", sort_pairs_case<UniformU64>},
      {"argsort-f32", argsort_case<UniformF32>},
      {"sort-by", sort_by_case<false>},
      {"sort-by-equal", sort_by_case<true>},
      {"merge", merge_case},
      {"union", union_case},
      {"segment-sum", segment_sum_case<1024>},
      {"segment-sum-tiny", segment_sum_case<16>},
      {"segment-sum-long", segment_sum_case<65536>},
      {"segment-sum-huge", segment_sum_case<1 << 30>},
      {"segment-sum-empty", segment_sum_case<1024, 64>},
      {"segment-sort", segment_sort_case<1024>},
      {"segment-sort-tiny", segment_sort_case<16>},
      {"segment-sort-long", segment_sort_case<65536>},
      {"segment-sort-huge", segment_sort_case<1 << 30>},
      {"segment-sort-empty", segment_sort_case<1024, 64>},
      {"partition-point", partition_point_case},
      {"lower-bounds", lower_bounds_case},
      {"histogram", histogram_case<uint32_t, int64_t, 256, ~0u>},
      {"histogram-equal", histogram_case<uint32_t, int64_t, 256, 0>},
      {"histogram-64k", histogram_case<uint32_t, int64_t, 65536, ~0u>},
      {"histogram-64k-equal", histogram_case<uint32_t, int64_t, 65536, 0>},
      {"histogram-bytes", histogram_case<uint8_t, int, 256, ~0u>},
#if CUB_VERSION >= 300500
      {"top-k", top_k_case<~0u>},
      {"top-k-equal", top_k_case<0>},
      {"top-k-20-bits", top_k_case<0xfffff>},
#endif
      {"select-nth", select_nth_case},
      {"frames", frames_case},
      {"text-argsort-words", text_argsort_case},
      {"text-argsort-urls", text_argsort_case},
      {"text-argsort-file", text_argsort_case},
  };
  cases.merge(group_cases());
  cases.merge(join_cases());
  cases.merge(map_cases());
  return serve([&] { open_device(argv[1]), load_file(argv[2]); }, cases);
}
