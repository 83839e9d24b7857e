// Times one C++ call, by the protocol of process.py.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace bench {

// The values of the input array `name`, row by row.
inline std::vector<double> read_array(const std::string& name) {
  const std::string path = name + ".in";
  const std::size_t bytes = std::filesystem::file_size(path);
  std::vector<double> doubles(bytes / sizeof(double));
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(doubles.data()), bytes);
  const auto axes = static_cast<std::ptrdiff_t>(doubles.front());
  doubles.erase(doubles.begin(), doubles.begin() + 1 + axes);
  return doubles;
}

// Times `call()`. Untimed, `answer(result)` then turns its result into a vector of doubles.
void serve(auto call, auto answer) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  std::optional<decltype(call())> result;
  std::cout << "\n@bench 0" << std::endl;
  for (int repeats = 0; std::cin >> repeats;) {
    auto best = Seconds::max();
    while (repeats-- > 0) {
      result.reset();  // freed outside the timing
      const auto start = Clock::now();
      result = call();
      best = std::min<Seconds>(best, Clock::now() - start);
    }
    std::cout << "\n@bench " << best.count() << std::endl;
  }
  const std::vector<double> values = answer(result.value());
  std::ofstream("answer", std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
}

}  // namespace bench
