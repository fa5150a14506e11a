// The benchmark's cases in Boost.Compute, on the OpenCL device that clkit uses. Its algorithms
// allocate their own scratch, and offer no way to pass it in.
//
// Usage: boost DEVICE_NAME PLATFORM_NAME

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/partition_copy.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/merge.hpp>
#include <boost/compute/algorithm/set_union.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/lambda.hpp>

#include <memory>
#include <numeric>

#include "protocol.hpp"

#define SHARED(...) inline __VA_ARGS__
#include "data.h"
#undef SHARED

namespace {

namespace compute = boost::compute;
using Vector = compute::vector<uint32_t>;

#define SHARED(...) #__VA_ARGS__
const char *const SOURCE =
#include "data.h"
    R"(
kernel void generate(global uint *out, int is_random) {
  size_t i = get_global_id(0);
  out[i] = is_random ? random_key(i) : i;
}

kernel void checksum(global const uint *values, ulong length, global ulong *sums) {
  ulong share = length / get_global_size(0) + 1, first = share * get_global_id(0), sum = 0;
  for (ulong i = first; i < min(first + share, length); ++i)
    sum += checksum_term(i, values[i]);
  sums[get_global_id(0)] = sum;
})";

// Never destroyed: a driver may be unloaded before static destructors run.
compute::context &context = *new compute::context;
compute::command_queue &queue = *new compute::command_queue;
compute::program &program = *new compute::program;

enum class Input { Random, Ascending };

void generate(Vector &out, Input input) {
  compute::kernel kernel(program, "generate");
  kernel.set_args(out.get_buffer(), cl_int(input == Input::Random));
  queue.enqueue_1d_range_kernel(kernel, 0, out.size(), 0);
  queue.finish();
}

std::shared_ptr<Vector> zeroed(size_t length) {
  return std::make_shared<Vector>(length, 0u, queue);
}

std::shared_ptr<Vector> generated(size_t length, Input input) {
  auto out = zeroed(length);
  generate(*out, input);
  return out;
}

uint64_t checksum(const Vector &values, size_t length) {
  std::vector<uint64_t> sums(1 << 16);
  compute::buffer partial(context, sums.size() * sizeof(uint64_t));
  compute::kernel kernel(program, "checksum");
  kernel.set_args(values.get_buffer(), cl_ulong(length), partial);
  queue.enqueue_1d_range_kernel(kernel, 0, sums.size(), 0);
  queue.enqueue_read_buffer(partial, 0, partial.size(), sums.data());
  return std::accumulate(sums.begin(), sums.end(), uint64_t(0));
}

std::function<void()> and_wait(std::function<void()> call) {
  return [=] {
    call();
    queue.finish();
  };
}

Trial copy_case(size_t length) {
  auto in = generated(length, Input::Random), out = zeroed(length);
  return {and_wait([=] { compute::copy(in->begin(), in->end(), out->begin(), queue); }),
          [=] { return checksum(*out, length); }};
}

Trial sum_case(size_t length) {
  auto in = generated(length, Input::Random);
  auto total = std::make_shared<uint32_t>();
  return {and_wait([=] { compute::reduce(in->begin(), in->end(), total.get(), queue); }),
          [=] { return checksum_term(0, *total); }};
}

Trial scan_case(size_t length) {
  auto in = generated(length, Input::Random), out = zeroed(length);
  return {and_wait([=] { compute::inclusive_scan(in->begin(), in->end(), out->begin(), queue); }),
          [=] { return checksum(*out, length); }};
}

Trial filter_case(size_t length) {
  auto in = generated(length, Input::Random), out = zeroed(length);
  auto kept = std::make_shared<size_t>();
  auto work = [=] {
    // The predicate refers to temporaries, so it cannot be kept in a variable.
    using compute::lambda::_1;
    const auto end = compute::copy_if(in->begin(), in->end(), out->begin(), _1 % 2u == 0u, queue);
    *kept = end - out->begin();
  };
  return {and_wait(work), [=] { return checksum(*out, *kept); }};
}

std::shared_ptr<Vector> quotients(size_t length, Input input, uint32_t divisor) {
  auto out = generated(length, input);
  compute::transform(out->begin(), out->end(), out->begin(), compute::lambda::_1 / divisor, queue);
  queue.finish();
  return out;
}

Trial dedup_case(size_t length) {
  auto in = quotients(length, Input::Random, 1u << 31), out = zeroed(length);
  auto runs = std::make_shared<size_t>();
  auto work = [=] {
    *runs = compute::unique_copy(in->begin(), in->end(), out->begin(), queue) - out->begin();
  };
  return {and_wait(work), [=] { return checksum(*out, *runs); }};
}

Trial partition_case(size_t length) {
  auto in = generated(length, Input::Random), even = zeroed(length), odd = zeroed(length);
  auto passes = std::make_shared<size_t>();
  auto work = [=] {
    const auto ends = compute::partition_copy(in->begin(), in->end(), even->begin(), odd->begin(),
                                              compute::lambda::_1 % 2u == 0u, queue);
    *passes = ends.first - even->begin();
  };
  return {and_wait(work), [=] {
            return pair_checksum(checksum(*even, *passes), checksum(*odd, length - *passes));
          }};
}

template <uint32_t RUN> Trial reduce_pairs_case(size_t length) {
  auto keys = quotients(length, Input::Ascending, RUN), values = generated(length, Input::Random);
  auto firsts = zeroed(length), sums = zeroed(length);
  auto runs = std::make_shared<size_t>();
  auto work = [=] {
    const auto ends = compute::reduce_by_key(keys->begin(), keys->end(), values->begin(),
                                             firsts->begin(), sums->begin(), queue);
    *runs = ends.first - firsts->begin();
  };
  return {and_wait(work),
          [=] { return pair_checksum(checksum(*firsts, *runs), checksum(*sums, *runs)); }};
}

Trial sort_case(size_t length) {
  auto keys = zeroed(length);
  return {and_wait([=] { compute::sort(keys->begin(), keys->end(), queue); }),
          [=] { return checksum(*keys, length); }, [=] { generate(*keys, Input::Random); }};
}

Trial sort_pairs_case(size_t length) {
  auto keys = zeroed(length), values = zeroed(length);
  auto work = [=] {
    compute::stable_sort_by_key(keys->begin(), keys->end(), values->begin(), queue);
  };
  auto result = [=] { return pair_checksum(checksum(*keys, length), checksum(*values, length)); };
  auto restore = [=] {
    generate(*keys, Input::Random);
    generate(*values, Input::Ascending);
  };
  return {and_wait(work), result, restore};
}

// Boost.Compute searches for one needle at a time, so its users write this closure.
Trial lower_bounds_case(size_t length) {
  auto in = generated(length, Input::Ascending), needles = generated(length, Input::Random);
  auto out = zeroed(length);
  compute::transform(needles->begin(), needles->end(), needles->begin(),
                     compute::lambda::_1 % uint32_t(length), queue);
  auto work = [=] {
    Vector &values = *in;
    uint32_t count = length;
    BOOST_COMPUTE_CLOSURE(uint32_t, search, (uint32_t needle), (values, count), {
      uint low = 0;
      uint high = count;
      while (low < high) {
        uint middle = low + (high - low) / 2;
        if (values[middle] < needle)
          low = middle + 1;
        else
          high = middle;
      }
      return low;
    });
    compute::transform(needles->begin(), needles->end(), out->begin(), search, queue);
  };
  return {and_wait(work), [=] { return checksum(*out, length); }};
}

// Given `less` itself, Boost.Compute would take its radix sort.
template <bool ALL_EQUAL> Trial sort_by_case(size_t length) {
  auto keys = zeroed(length);
  BOOST_COMPUTE_FUNCTION(bool, precedes, (cl_uint a, cl_uint b), { return a < b; });
  Trial trial = {
      and_wait([=] { compute::stable_sort(keys->begin(), keys->end(), precedes, queue); }),
      [=] { return checksum(*keys, length); }};
  if (!ALL_EQUAL)
    trial.restore = [=] { generate(*keys, Input::Random); };
  return trial;
}

template <bool UNION> Trial merge_case(size_t length) {
  std::vector<uint32_t> keys(length);
  for (size_t i = 0; i < length; ++i)
    keys[i] = random_key(i);
  auto left = std::make_shared<Vector>(keys.begin(), keys.begin() + length / 2, queue);
  auto right = std::make_shared<Vector>(keys.begin() + length / 2, keys.end(), queue);
  compute::sort(left->begin(), left->end(), queue);
  compute::sort(right->begin(), right->end(), queue);
  auto out = zeroed(length);
  auto count = std::make_shared<size_t>();
  auto work = [=] {
    const auto a = left->begin(), a_end = left->end(), b = right->begin(), b_end = right->end();
    const auto end = UNION ? compute::set_union(a, a_end, b, b_end, out->begin(), queue)
                           : compute::merge(a, a_end, b, b_end, out->begin(), queue);
    *count = end - out->begin();
  };
  return {and_wait(work), [=] { return checksum(*out, *count); }};
}

// Drivers pad some names with spaces, which clkit trims.
bool names_match(const std::string &padded, const std::string &name) {
  return padded.find(name) != std::string::npos;
}

void open_device(const std::string &name, const std::string &platform_name) {
  for (const compute::platform &platform : compute::system::platforms()) {
    if (!names_match(platform.name(), platform_name))
      continue;
    for (const compute::device &device : platform.devices()) {
      if (names_match(device.name(), name)) {
        context = compute::context(device);
        queue = compute::command_queue(context, device);
        program = compute::program::build_with_source(SOURCE, context);
        return;
      }
    }
  }
  throw std::runtime_error("OpenCL has no device named " + name);
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: boost DEVICE_NAME PLATFORM_NAME\n";
    return 2;
  }
  // There is no partition-point: from its second step on, the search behind lower_bound and
  // partition_point probes the start of the input, not the narrowed range, and so misses.
  // There is no select-nth: nth_element took over 30 s of processor time for 2^24 keys.
  const Cases cases = {
      {"copy", copy_case},
      {"sum", sum_case},
      {"scan", scan_case},
      {"filter", filter_case},
      {"dedup", dedup_case},
      {"partition", partition_case},
      {"reduce-pairs", reduce_pairs_case<16>},
      {"reduce-pairs-equal", reduce_pairs_case<UINT32_MAX>},
      {"sort", sort_case},
      {"sort-pairs", sort_pairs_case},
      {"sort-by", sort_by_case<false>},
      {"sort-by-equal", sort_by_case<true>},
      {"merge", merge_case<false>},
      {"union", merge_case<true>},
      {"lower-bounds", lower_bounds_case},
  };
  return serve([&] { open_device(argv[1], argv[2]); }, cases);
}
