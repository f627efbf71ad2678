// A test's outcome at each commit of a job, with passes inferred where the logs name only failures.
// The rules are those of PassInference, applied to whole commits and in one sweep.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/trend.h"
#include "trend/flake_rate_changes.h"

namespace faultline {

class CommitOutcomes {
 public:
  /// `named_passes` says for each run how many of its passes it names. `runs` must not be empty,
  /// and must outlive this object.
  CommitOutcomes(std::span<const TrendRun> runs, std::span<const std::uint64_t> named_passes);

  /// Returns an outcome for each commit that names the test or has an inferred pass, in order.
  /// The test must have a result.
  std::vector<CommitOutcome> of(const TestTimeline& test) const;

 private:
  struct Totals {
    /// Whether each shard has a whole run.
    bool is_whole = false;
    bool names_passes = false;
    /// How many tests ran. A commit that is not whole has the count of the next that is.
    std::uint64_t tests = 0;
  };

  /// Whether the commit may have passed a test without naming it, in a suite of at least `tests`.
  bool hides_pass(std::size_t commit, std::uint64_t tests) const;
  bool ran_fewer(std::size_t commit, std::uint64_t tests) const;

  std::span<const TrendRun> runs_;
  std::vector<Totals> commits_;
};

}  // namespace faultline
