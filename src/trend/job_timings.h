#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "model/trend.h"
#include "trend/duration_changes.h"
#include "trend/flake_rate_changes.h"
#include "trend/run_speeds.h"

namespace faultline {

/// The durations that one run gives.
struct RunDurations {
  /// Absent if it gives none.
  Duration shortest;
  /// The largest of 1 s, 100 ms, 10 ms and 1 ms that divides them all.
  std::chrono::milliseconds resolution{1000};

  void add(std::chrono::milliseconds duration);
};

/// Turns a job's results into one comparable duration for each test and commit.
///
/// An XML report may count a test's set-up where its log does not. So durations come only from
/// reports if the latest commit with durations has a report, and otherwise only from logs.
class JobTimings {
 public:
  /// `durations` has an entry for each run. `runs` must not be empty, and must outlive this object.
  JobTimings(std::span<const TrendRun> runs, std::span<const RunDurations> durations);

  std::chrono::milliseconds resolution() const { return resolution_; }

  /// Adds the test to `speeds` if it says much about them: it is timed at most commits, and takes
  /// long enough for rounding not to matter.
  void add_to(RunSpeeds& speeds, const TestTimeline& test) const;
  void set_speeds(const RunSpeeds& speeds) { slowness_ = speeds.slowness(); }

  /// Returns the first duration at each commit, or else a bound if the test passed unlisted.
  /// `outcomes` must be the test's.
  std::vector<Timing> of(const TestTimeline& test, std::span<const CommitOutcome> outcomes) const;
  /// The median slowness of the runs at each commit that has any.
  std::vector<CommitSlowness> slowness_by_commit() const;

 private:
  std::vector<RunSpeeds::Sample> samples_of(const TestTimeline& test) const;

  std::span<const TrendRun> runs_;
  bool uses_xml_ = false;
  std::chrono::milliseconds resolution_ = RunDurations{}.resolution;
  std::size_t timed_commits_ = 0;
  /// For each commit, the longest that a test can have taken if pytest's `--durations` omits it.
  std::vector<std::optional<RunSpeeds::Sample>> bounds_;
  /// For each run.
  std::vector<std::optional<int>> slowness_;
};

}  // namespace faultline
