#include "trend/run_speeds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "trend/change_points.h"

namespace faultline {
namespace {

/// A factor of 20, faster or slower.
constexpr int max_deviation = 192;
/// With fewer, one test's own change would move the median.
constexpr std::uint64_t min_tests_for_speed = 3;

std::optional<int> median_deviation(const std::vector<std::uint32_t>& histogram) {
  const std::uint64_t tests = std::accumulate(histogram.begin(), histogram.end(), std::uint64_t{0});
  if (tests < min_tests_for_speed) return std::nullopt;
  std::size_t bin = 0;
  for (std::uint64_t seen = histogram[0]; 2 * seen < tests; seen += histogram[bin]) ++bin;
  return static_cast<int>(bin) - max_deviation;
}

}  // namespace

int log_steps(std::chrono::milliseconds duration) {
  const double milliseconds = std::max(static_cast<double>(duration.count()), 1.0);
  return static_cast<int>(log_steps_per_e * std::log(milliseconds));
}

void RunSpeeds::add_test(std::span<const Sample> samples, std::chrono::milliseconds shortest) {
  std::vector<int> steps;
  steps.reserve(samples.size());
  for (const Sample& sample : samples) steps.push_back(log_steps(sample.duration));
  const int usual = median_of(steps);
  if (usual < log_steps(shortest)) return;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    std::vector<std::uint32_t>& histogram = histograms_[samples[index].run];
    histogram.resize(2 * max_deviation + 1);
    ++histogram[std::clamp(steps[index] - usual, -max_deviation, max_deviation) + max_deviation];
  }
}

std::vector<std::optional<int>> RunSpeeds::slowness() const {
  std::vector<std::optional<int>> all(histograms_.size());
  std::ranges::transform(histograms_, all.begin(), median_deviation);
  return all;
}

}  // namespace faultline
