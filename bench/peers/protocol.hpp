// What the C++ peers share: the loop that answers the benchmark's requests.
//
// A peer says "ready" once its device is open. It then answers each line of input with one line:
//
//   prepare CASE LENGTH START FILE   "ok", or "unsupported"; drops the case before it
//   time RUNS                        the nanoseconds of each run
//   checksum                         the checksum of the last run's result
//   drop                             "ok", once the case's device memory is freed
//
// On failure it answers "error MESSAGE" and exits.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

// A case with its input and scratch in place. Each step waits for the device before it returns.
struct Trial {
  std::function<void()> work;
  std::function<uint64_t()> checksum;
  std::function<void()> restore = [] {};
};

// Where in their arrays the items of the case start. Only the sweep asks for more than 0.
inline size_t first_element = 0;

// The file with the rows of a case of text, one a line, or with the axis and extents of a matrix.
inline std::string rows_path;

using Cases = std::map<std::string, Trial (*)(size_t length)>;

inline void answer_requests(const Cases &cases) {
  Trial trial;
  for (std::string line; std::getline(std::cin, line); std::cout << std::endl) {
    std::istringstream request(line);
    std::string verb;
    request >> verb;
    if (verb == "prepare") {
      std::string name;
      size_t length = 0;
      std::getline(request >> name >> length >> first_element >> std::ws, rows_path);
      trial = Trial();
      const auto found = cases.find(name);
      if (found != cases.end())
        trial = found->second(length);
      std::cout << (found != cases.end() ? "ok" : "unsupported");
    } else if (verb == "time") {
      int runs = 0;
      request >> runs;
      for (int run = 0; run < runs; ++run) {
        trial.restore();
        const auto start = std::chrono::steady_clock::now();
        trial.work();
        const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
        std::cout << time.count() << ' ';
      }
    } else if (verb == "checksum") {
      std::cout << trial.checksum();
    } else if (verb == "drop") {
      trial = Trial();
      std::cout << "ok";
    } else {
      throw std::runtime_error("unknown request: " + line);
    }
  }
}

// The whole of a peer's `main`.
inline int serve(const std::function<void()> &open_device, const Cases &cases) {
  try {
    open_device();
    std::cout << "ready" << std::endl;
    answer_requests(cases);
    return 0;
  } catch (const std::exception &error) {
    std::cout << "error " << error.what() << std::endl;
    return 1;
  }
}
