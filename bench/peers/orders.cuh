// The sweep's sorts, and its largest items. Wide keys take the faster of a radix and a merge sort.
#pragma once

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/execution>
#include <thrust/iterator/counting_iterator.h>

#include "streams.cuh"

constexpr uint64_t KEY_FACTOR = 101;

// Ends the arguments of a radix call with what it needs to read a `T`.
template <class T, class Call> cudaError_t by_radix(Call call) {
  if constexpr (is_wide<T>)
    return call(Words());
  else
    return call();
}

template <class T> Trial sort_job(size_t length) {
  auto keys = std::make_shared<Sides<T>>(length);
  auto restore = [=] { fill(keys->rewound(), length, Drawn<T>()); };
  Step work = with_scratch([=](void *scratch, size_t &bytes) {
    return by_radix<T>([&](auto... words) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys->buffers, int(length), words...);
    });
  });
  if constexpr (is_wide<T>) {
    const Step merging = with_scratch([=](void *scratch, size_t &bytes) {
      return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys->first.get(), int(length),
                                            cuda::std::less<>());
    });
    work = faster_of(work, merging, restore);
  }
  return {work, [=] { return checksum_of(keys->buffers.Current(), length); }, restore};
}

template <class T> Trial segment_sort_job(size_t length) {
  const Segments segments(length, SEGMENT, 1);
  auto keys = std::make_shared<Sides<T>>(length);
  auto restore = [=] { fill(keys->rewound(), length, Drawn<T>()); };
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
          [=] { return checksum_of(keys->buffers.Current(), length); }, restore};
}

template <class T> Trial sort_pairs_job(size_t length) {
  auto keys = std::make_shared<Sides<uint32_t>>(length);
  auto values = std::make_shared<Sides<T>>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys->buffers, values->buffers,
                                           int(length));
  });
  auto result = [=] {
    return pair_checksum(checksum_of(keys->buffers.Current(), length),
                         checksum_of(values->buffers.Current(), length));
  };
  auto restore = [=] {
    generate(keys->rewound(), length, Input::Random);
    fill(values->rewound(), length, Drawn<T>());
  };
  return {work, result, restore};
}

template <class Key> struct Product {
  template <class T> BOTH Key operator()(const T &item) const {
    return word_of(item, 0) * KEY_FACTOR;
  }
};

template <class T> Trial sort_by_key_job(size_t length) {
  using Key = std::conditional_t<sizeof(T) < 4, T, uint32_t>;
  auto keys = std::make_shared<Column<Key>>(length);
  auto items = std::make_shared<Sides<T>>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    if (scratch)
      check(cub::DeviceTransform::Transform(items->first.get(), keys->buffers.Current(),
                                            int(length), Product<Key>()));
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys->buffers, items->buffers,
                                           int(length));
  });
  return {work, [=] { return checksum_of(items->buffers.Current(), length); },
          [=] { fill(items->rewound(), length, Drawn<T>()); }};
}

struct Position {
  BOTH uint64_t operator()(size_t index) const { return index; }
};

// The positions that go in are made once, since no sort changes them.
template <class T> Trial argsort_job(size_t length) {
  auto keys = uniform<T>(length), sorted = on_device<T>(length);
  auto positions = filled(length, Position()), order = column<uint64_t>(length);
  Step work = with_scratch([=](void *scratch, size_t &bytes) {
    return by_radix<T>([&](auto... words) {
      return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.get(), sorted.get(),
                                             positions.get(), order.get(), int(length), words...);
    });
  });
  if constexpr (is_wide<T>) {
    const Step merging = with_scratch([=](void *scratch, size_t &bytes) {
      return cub::DeviceMergeSort::SortPairsCopy(
          scratch, bytes, keys.get(), thrust::counting_iterator<uint64_t>(0), sorted.get(),
          order.get(), int(length), cuda::std::less<>());
    });
    work = faster_of(work, merging, [] {});
  }
  return {work, [=] { return checksum_of(order.get(), length); }};
}

struct ByLead {
  template <class T> BOTH bool operator()(const T &a, const T &b) const {
    return word_of(a, 0) < word_of(b, 0);
  }
};

template <class T> Trial sort_by_job(size_t length) {
  auto items = column<T>(length);
  auto work = with_scratch([=](void *scratch, size_t &bytes) {
    return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, items.get(), int(length), ByLead());
  });
  return {work, [=] { return checksum_of(items.get(), length); },
          [=] { fill(items.get(), length, Drawn<T>()); }};
}

// CUB's top-k gives its items in any order, so a sort of those follows.
template <class T> Trial top_k_job(size_t length, int k) {
  namespace execution = cuda::execution;
  auto in = uniform<T>(length), unordered = on_device<T>(k), out = column<T>(k);
  auto select = [=](void *scratch, size_t &bytes) {
    const auto any_order = execution::require(execution::determinism::not_guaranteed,
                                              execution::output_ordering::unsorted);
    return by_radix<T>([&](auto... words) {
      return cub::DeviceTopK::MaxKeys(scratch, bytes, in.get(), unordered.get(), int(length), k,
                                      words..., any_order);
    });
  };
  auto radix = [=](void *scratch, size_t &bytes) {
    return by_radix<T>([&](auto... words) {
      return cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, unordered.get(), out.get(), k,
                                                      words...);
    });
  };
  auto merging = [=](void *scratch, size_t &bytes) {
    return cub::DeviceMergeSort::SortKeysCopy(scratch, bytes, unordered.get(), out.get(), k,
                                              cuda::std::greater<>());
  };
  return {faster_of(with_scratch(in_turn(select, radix)), with_scratch(in_turn(select, merging)),
                    [] {}),
          [=] { return checksum_of(out.get(), k); }};
}

template <class T> Trial top_k_small_job(size_t length) {
  return top_k_job<T>(length, std::min<size_t>(length, 1000));
}

template <class T> Trial top_k_large_job(size_t length) {
  return top_k_job<T>(length, (length + 63) / 64);
}
