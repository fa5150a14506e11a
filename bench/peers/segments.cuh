// The offsets of `data.h`, on the GPU.
#pragma once

#include <algorithm>
#include <vector>

#include "inputs.cuh"

struct Segments {
  int count;
  std::shared_ptr<int> offsets;

  Segments(size_t length, size_t mean, size_t copies) {
    const size_t filled = std::max(length / mean, size_t(1));
    count = filled * copies;
    std::vector<int> host(count + 1);
    for (int i = 0; i <= count; ++i)
      host[i] = segment_offset(length, filled, mean, copies, i);
    offsets = on_device<int>(host.size());
    check(cudaMemcpy(offsets.get(), host.data(), host.size() * sizeof(int), cudaMemcpyDefault));
  }

  const int *starts() const { return offsets.get(); }
  const int *ends() const { return offsets.get() + 1; }
};
