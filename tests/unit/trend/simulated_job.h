// Made-up histories of a job, for the tests of src/trend and for tests/bench/change_simulation.cpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <vector>

#include "trend/job_trends.h"

namespace faultline {

/// Random numbers that are the same with every standard library.
class Chance {
 public:
  explicit Chance(std::uint64_t seed) : engine_(seed) {}

  /// Above 0 and below 1.
  double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
  bool happens(double probability) { return uniform() < probability; }
  /// A factor around 1 whose logarithm is normal, with this standard deviation.
  double factor(double deviation) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return std::exp(deviation * radius * std::cos(2 * std::numbers::pi * uniform()));
  }

 private:
  std::mt19937_64 engine_;
};

/// A job with one pytest run at each commit. Its tests' ids count from 1.
class SimulatedJob {
 public:
  /// What a test did at a commit.
  struct Attempt {
    double milliseconds = 0;
    TrendOutcome outcome = TrendOutcome::passed;
  };

  /// What the logs show of it.
  struct Printing {
    std::int64_t resolution_ms = 1;
    /// How many of the slowest passes have a duration.
    std::size_t timed = SIZE_MAX;
    /// Whether the other passes are named.
    bool is_verbose = true;
  };

  using Behaviour = std::function<Attempt(std::size_t test, std::size_t commit)>;

  SimulatedJob(std::size_t tests, Printing printing) : printing_(printing), tests_(tests) {}

  void add_commits(std::size_t count, const Behaviour& behaviour) {
    for (; count > 0; --count) add_commit(behaviour);
  }

  std::size_t commits() const { return runs_.size(); }

  /// What the nightly job would find now, in a project with this job alone.
  JobTrends trends() const {
    const std::size_t first = runs_.size() - std::min(runs_.size(), trend_commits);
    std::vector<TrendRun> runs(runs_.begin() + first, runs_.end());
    for (TrendRun& run : runs) run.commit -= first;
    std::vector<TestTimeline> tests;
    for (std::size_t index = 0; index < tests_.size(); ++index) {
      const auto& all = tests_[index];
      const auto begin = std::ranges::lower_bound(all, first, {}, &TestTimeline::Result::run);
      if (begin == all.end()) continue;
      tests.push_back({static_cast<std::int64_t>(index + 1), {begin, all.end()}});
      for (TestTimeline::Result& result : tests.back().results) result.run -= first;
    }
    JobTrends trends =
        find_job_trends(runs, [&](const auto& visit) { std::ranges::for_each(tests, visit); }, 1);
    for (PlacedChange& change : trends.changes) {
      change.last_before += first;
      change.first_after += first;
    }
    return trends;
  }

 private:
  void add_commit(const Behaviour& behaviour) {
    TrendRun run{.commit = runs_.size(), .shard = "unit", .is_pytest = true, .is_whole = true};
    std::vector<std::pair<double, std::size_t>> passes;
    for (std::size_t index = 0; index < tests_.size(); ++index) {
      const auto [milliseconds, outcome] = behaviour(index + 1, run.commit);
      if (outcome == TrendOutcome::skipped) continue;
      ++run.tests;
      if (outcome == TrendOutcome::passed) {
        passes.emplace_back(milliseconds, index);
      } else {
        tests_[index].push_back({run.commit, outcome});
      }
    }
    std::ranges::sort(passes, std::greater{});
    for (const auto& [milliseconds, index] : passes) {
      if (run.passed++ < printing_.timed) {
        const std::chrono::milliseconds unit(printing_.resolution_ms);
        const std::int64_t units = std::llround(milliseconds / static_cast<double>(unit.count()));
        tests_[index].push_back({run.commit, TrendOutcome::passed, units * unit});
      } else if (printing_.is_verbose) {
        tests_[index].push_back({run.commit, TrendOutcome::passed});
      }
    }
    runs_.push_back(run);
  }

  Printing printing_;
  std::vector<TrendRun> runs_;
  std::vector<std::vector<TestTimeline::Result>> tests_;
};

}  // namespace faultline
