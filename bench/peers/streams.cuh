// The sweep's jobs that read each item once.
#pragma once

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/reverse.h>
#include <thrust/set_operations.h>
#include <thrust/system/cuda/execution_policy.h>

#include "items.cuh"
#include "segments.cuh"

constexpr size_t RUN = 16, SEGMENT = 1024;
constexpr int BINS = 256;

// CUB has faster paths for its own functors.
template <class T> using Plus = cuda::std::plus<T>;

struct Twice {
  template <class T> BOTH T operator()(const T &item) const { return item + item; }
};

template <class T> Trial map_job(size_t length) {
  auto in = uniform<T>(length), out = column<T>(length);
  auto work = [=] {
    check(cub::DeviceTransform::Transform(in.get(), out.get(), int(length), Twice()));
    wait_for_device();
  };
  return {work, [=] { return checksum_of(out.get(), length); }};
}

template <class T> Trial reduce_job(size_t length) {
  auto in = uniform<T>(length), total = pinned<T>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, in.get(), total.get(), int(length), Plus<T>(),
                                     T{});
  });
  return {work, [=] { return checksum_term(0, Digest<T>{total.get()}(0)); }};
}

template <class T> Trial argmax_job(size_t length) {
  auto in = uniform<T>(length), greatest = on_device<T>(1);
  auto index = pinned<int64_t>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::ArgMax(scratch, bytes, in.get(), greatest.get(), index.get(),
                                     int64_t(length));
  });
  return {work, [=] { return checksum_term(0, *index); }};
}

template <class T> Trial scan_job(size_t length) {
  auto in = uniform<T>(length), out = column<T>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in.get(), out.get(), Plus<T>(),
                                          int(length));
  });
  return {work, [=] { return checksum_of(out.get(), length); }};
}

struct LeadIsEven {
  template <class T> BOTH bool operator()(const T &item) const { return word_of(item, 0) % 2 == 0; }
};

template <class T> Trial filter_job(size_t length) {
  auto in = uniform<T>(length), out = column<T>(length);
  auto kept = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::If(scratch, bytes, in.get(), out.get(), kept.get(), int(length),
                                 LeadIsEven());
  });
  return {work, [=] { return checksum_of(out.get(), *kept); }};
}

// CUB leaves the second part reversed. Putting it in order is not timed.
template <class T> Trial partition_job(size_t length) {
  auto in = uniform<T>(length), out = column<T>(length);
  auto even = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DevicePartition::If(scratch, bytes, in.get(), out.get(), even.get(), int(length),
                                    LeadIsEven());
  });
  auto result = [=] {
    thrust::reverse(thrust::cuda::par, out.get() + *even, out.get() + length);
    return pair_checksum(checksum_of(out.get(), *even),
                         checksum_of(out.get() + *even, length - *even));
  };
  return {work, result};
}

template <class T> struct TwoValued {
  BOTH T operator()(size_t index) const { return Drawn<T>()(scramble(index) % 2); }
};

template <class T> Trial dedup_job(size_t length) {
  auto in = filled(length, TwoValued<T>()), out = column<T>(length);
  auto runs = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, in.get(), out.get(), runs.get(), int(length));
  });
  return {work, [=] { return checksum_of(out.get(), *runs); }};
}

struct RunNumber {
  BOTH uint32_t operator()(size_t index) const { return index / RUN; }
};

template <class T> Trial reduce_pairs_job(size_t length) {
  auto keys = filled(length, RunNumber()), firsts = column<uint32_t>(length);
  auto values = uniform<T>(length), totals = column<T>(length);
  auto runs = pinned<int>();
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.get(), firsts.get(), values.get(),
                                          totals.get(), runs.get(), Plus<T>(), int(length));
  });
  return {work, [=] {
            return pair_checksum(checksum_of(firsts.get(), *runs), checksum_of(totals.get(), *runs));
          }};
}

template <class T> struct Sample {
  static constexpr int BITS = sizeof(T) < 4 ? 8 * sizeof(T) : 32;
  BOTH T operator()(size_t index) const { return scramble(index) >> (64 - BITS); }
};

// CUB counts far faster in 32 bits than in 64, so it does that, and then widens the counts.
template <class T> Trial histogram_job(size_t length) {
  using Level = std::conditional_t<sizeof(T) < 4, int, uint64_t>;
  auto in = filled(length, Sample<T>());
  auto narrow = on_device<uint32_t>(BINS);
  auto counts = on_device<uint64_t>(BINS);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    const cudaError_t status =
        cub::DeviceHistogram::HistogramEven(scratch, bytes, in.get(), narrow.get(), BINS + 1,
                                            Level(0), Level(1) << Sample<T>::BITS, int(length));
    if (scratch)
      fill_kernel<<<1, BLOCK>>>(counts.get(), BINS, Digest<uint32_t>{narrow.get()});
    return status;
  });
  return {work, [=] { return checksum_of(counts.get(), BINS); }};
}

template <class T> Trial segment_reduce_job(size_t length) {
  const Segments segments(length, SEGMENT, 1);
  auto in = uniform<T>(length), totals = column<T>(segments.count);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedReduce::Reduce(scratch, bytes, in.get(), totals.get(),
                                              segments.count, segments.starts(), segments.ends(),
                                              Plus<T>(), T{});
  });
  return {work, [=] { return checksum_of(totals.get(), segments.count); }};
}

template <class T> Trial segment_scan_job(size_t length) {
  const Segments segments(length, SEGMENT, 1);
  auto in = uniform<T>(length), out = column<T>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedScan(scratch, bytes, in.get(), out.get(),
                                                            segments.starts(), segments.ends(),
                                                            segments.count, Plus<T>());
  });
  return {work, [=] { return checksum_of(out.get(), length); }};
}

template <class T> struct Halves {
  int lefts, rights;
  std::shared_ptr<T> left, right;

  explicit Halves(size_t length)
      : lefts(length / 2), rights(length - lefts), left(filled(lefts, Half<T>{length, 0})),
        right(filled(rights, Half<T>{length, 1})) {}
};

template <class T> Trial merge_job(size_t length) {
  const Halves<T> in(length);
  auto out = column<T>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceMerge::MergeKeys(scratch, bytes, in.left.get(), in.lefts, in.right.get(),
                                       in.rights, out.get());
  });
  return {work, [=] { return checksum_of(out.get(), length); }};
}

template <class T, class Operation> Trial set_job(size_t length, Operation operation) {
  const Halves<T> in(length);
  auto out = column<T>(length);
  auto arena = std::make_shared<Arena>();
  auto count = std::make_shared<size_t>();
  auto work = [=] {
    const T *left = in.left.get(), *right = in.right.get();
    const auto policy = thrust::cuda::par(*arena);
    *count = operation(policy, left, left + in.lefts, right, right + in.rights, out.get()) - out.get();
  };
  return {work, [=] { return checksum_of(out.get(), *count); }, [=] { arena->used = 0; }};
}

#define SET_JOB(name)                                                                              \
  template <class T> Trial name##_job(size_t length) {                                             \
    return set_job<T>(length, [](auto... arguments) { return thrust::set_##name(arguments...); }); \
  }
SET_JOB(union)
SET_JOB(intersection)
SET_JOB(difference)
SET_JOB(symmetric_difference)
