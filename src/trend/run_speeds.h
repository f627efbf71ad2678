#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace faultline {

/// Durations are compared as logarithms, in whole steps of about 1.6%.
constexpr double log_steps_per_e = 64;

/// A duration of 0 counts as 1 ms.
int log_steps(std::chrono::milliseconds duration);

/// Measures how slow the machine of each run was: the median, over the run's tests, of how much
/// longer they took than they usually do. Memory does not grow with the number of tests.
class RunSpeeds {
 public:
  struct Sample {
    std::size_t run = 0;
    std::chrono::milliseconds duration{};
  };

  explicit RunSpeeds(std::size_t runs) : histograms_(runs) {}

  /// Adds one test's durations, unless it usually takes less than `shortest`. There must be some.
  void add_test(std::span<const Sample> samples, std::chrono::milliseconds shortest);

  /// For each run, its slowness in log steps. Absent if it timed too few tests to tell.
  std::vector<std::optional<int>> slowness() const;

 private:
  /// For each run, how many tests differed from their median by each number of log steps.
  std::vector<std::vector<std::uint32_t>> histograms_;
};

}  // namespace faultline
