// The sweep's cases in CUB and Thrust, with the settings of `cub.cu`.
//
// Usage: sweep DEVICE_NAME

#include <cub/version.cuh>
#if CUB_VERSION < 300500
#error The sweep needs CUB 3.5 or later. Name its folder with NVCC_PREPEND_FLAGS=-I...
#endif

#include "orders.cuh"

#define NUMBERS(name, job)                                                                         \
  {name "/1", job<uint8_t>}, {name "/2", job<uint16_t>}, {name "/4", job<uint32_t>},               \
      {name "/8", job<uint64_t>}
#define ALL(name, job) NUMBERS(name, job), {name "/16", job<Wide<2>>}, {name "/32", job<Wide<4>>}

int main(int argc, char **argv) {
  if (argc < 2) {
    std::cerr << "usage: sweep DEVICE_NAME\n";
    return 2;
  }
  const Cases cases = {
      ALL("map", map_job),
      ALL("reduce", reduce_job),
      ALL("argmax", argmax_job),
      ALL("scan", scan_job),
      ALL("filter", filter_job),
      ALL("partition", partition_job),
      ALL("dedup", dedup_job),
      ALL("reduce-pairs", reduce_pairs_job),
      NUMBERS("histogram", histogram_job),
      ALL("segment-reduce", segment_reduce_job),
      ALL("segment-scan", segment_scan_job),
      NUMBERS("segment-sort", segment_sort_job),
      ALL("sort", sort_job),
      ALL("sort-pairs", sort_pairs_job),
      ALL("sort-by-key", sort_by_key_job),
      ALL("argsort", argsort_job),
      ALL("sort-by", sort_by_job),
      ALL("top-k-small", top_k_small_job),
      ALL("top-k-large", top_k_large_job),
      ALL("merge", merge_job),
      ALL("union", union_job),
      ALL("intersection", intersection_job),
      ALL("difference", difference_job),
      ALL("symmetric-difference", symmetric_difference_job),
  };
  return serve([&] { open_device(argv[1]); }, cases);
}
