#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "model/trend.h"

namespace faultline {

/// A job keeps this many of its slowest tests, and this many of its latest changes.
constexpr std::size_t max_trends_per_job = 1000;

/// Calls its argument once for each test that has a result in the job's runs.
using ForEachTest = std::function<void(const std::function<void(const TestTimeline&)>&)>;

/// Finds one job's changes and its slowest tests. It goes through the tests three times, and holds
/// one at a time. Each of a project's `jobs` is another chance of a false alarm for a test, so the
/// more there are, the more evidence a change needs.
JobTrends find_job_trends(std::span<const TrendRun> runs, const ForEachTest& for_each_test,
                          std::size_t jobs);

}  // namespace faultline
