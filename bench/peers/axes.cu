// The sums and argmaxes of a matrix's rows in CUB, with the settings of `cub.cu`.
//
// Usage: axes DEVICE_NAME

#include <cub/version.cuh>
#if CUB_VERSION < 300500
#error The axes need CUB 3.5 or later. Name its folder with NVCC_PREPEND_FLAGS=-I...
#endif

#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/std/utility>

#include "inputs.cuh"
#include "protocol.hpp"

// The inputs of `src/bin/bench/axes/values.rs`.
enum class Values { Signs, Uniform };

__global__ void values_kernel(float *out, size_t length, Values values) {
  for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < length; i += GRID * BLOCK) {
    const uint32_t key = random_key(i);
    out[i] = values == Values::Signs ? 1.0f - 2.0f * (key & 1) : float(key >> 8) / (1 << 24);
  }
}

// The matrix whose extents the benchmark has left in its file.
struct Matrix {
  int64_t rows = 0;
  int columns = 0;
  std::shared_ptr<float> items;

  explicit Matrix(Values values) {
    int axis = 0;
    if (!(std::ifstream(rows_path) >> axis >> rows >> columns))
      throw std::runtime_error("cannot read the extents in " + rows_path);
    items = on_device<float>(rows * columns);
    values_kernel<<<GRID, BLOCK>>>(items.get(), rows * columns, values);
    check(cudaGetLastError());
    wait_for_device();
  }
};

// An output iterator that takes CUB's pairs, and stores their indices in 64 bits.
struct Indices {
  using value_type = cuda::std::pair<int, float>;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using iterator_category = std::random_access_iterator_tag;
  struct reference {
    uint64_t *at;
    __host__ __device__ void operator=(const value_type &best) const { *at = best.first; }
  };

  uint64_t *at;

  __host__ __device__ reference operator*() const { return {at}; }
  __host__ __device__ reference operator[](difference_type by) const { return {at + by}; }
  __host__ __device__ Indices operator+(difference_type by) const { return {at + by}; }
  __host__ __device__ Indices &operator+=(difference_type by) { return at += by, *this; }
};

// The bits of a float serve as they are: no sum of these inputs is a negative zero.
Trial sum_job(size_t) {
  const Matrix m(Values::Signs);
  auto out = on_device<float>(m.rows);
  return {with_scratch([=](void *scratch, size_t &bytes) {
            return cub::DeviceSegmentedReduce::Sum(scratch, bytes, m.items.get(), out.get(), m.rows,
                                                   m.columns);
          }),
          [=] { return checksum(reinterpret_cast<uint32_t *>(out.get()), m.rows); }};
}

Trial argmax_job(size_t) {
  const Matrix m(Values::Uniform);
  auto out = on_device<uint64_t>(m.rows);
  return {with_scratch([=](void *scratch, size_t &bytes) {
            return cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, m.items.get(),
                                                      Indices{out.get()}, m.rows, m.columns);
          }),
          [=] { return checksum(out.get(), m.rows); }};
}

int main(int argc, char **argv) {
  if (argc < 2) {
    std::cerr << "usage: axes DEVICE_NAME\n";
    return 2;
  }
  Cases cases;
  for (const std::string shape : {"square", "tall", "wide", "thin", "flat", "odd-square",
                                  "odd-tall", "odd-wide", "odd-thin"}) {
    cases["sum/" + shape + "/1"] = sum_job;
    cases["argmax/" + shape + "/1"] = argmax_job;
  }
  return serve([&] { open_device(argv[1]); }, cases);
}
