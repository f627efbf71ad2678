// One job's results on trunk from commit to commit, and the changes that are found in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// How many of a job's latest trunk commits are searched for changes.
constexpr std::size_t trend_commits = 1000;

/// A run of the job on trunk. A list of them is in trunk's order, and then in order of arrival.
struct TrendRun {
  /// Numbers the job's commits from 0, without gaps.
  std::size_t commit = 0;
  /// The job's full name.
  std::string shard;
  bool is_xml = false;
  bool is_pytest = false;
  /// Whether the run has totals, was not cut short, and shows all its failures.
  bool is_whole = false;
  std::uint64_t passed = 0;
  /// How many tests ran, which leaves out skips.
  std::uint64_t tests = 0;
};

/// In order of precedence: a test's outcome at a commit is the greatest among its runs there.
enum class TrendOutcome : std::uint8_t {
  skipped,
  passed,
  failed,
  /// It failed with the error of one of its flakes, but no pass at this commit shows a flake.
  failed_like_flake,
  flaked,
};

/// The results that the job's runs name for one test.
struct TestTimeline {
  struct Result {
    /// An index in the list of runs.
    std::size_t run = 0;
    TrendOutcome outcome = TrendOutcome::passed;
    /// Only a pass may have one.
    Duration duration;
  };

  std::int64_t test = 0;
  /// In the order of the runs.
  std::vector<Result> results;
};

/// A lasting change in a test's duration or flake rate, or in the durations of a whole job.
struct TrendChange {
  enum class Kind : std::uint8_t { duration, flakes, job };

  /// The commits on one side of the change, as far as the next change.
  struct Side {
    std::uint64_t commits = 0;
    /// The median in milliseconds, or how many of the commits had a flake. 0 for `Kind::job`.
    std::uint64_t level = 0;
    /// Whether the median is only an upper bound, since the logs listed only slower tests.
    bool is_bound = false;
    /// At how many of the commits the test's pass is inferred.
    std::uint64_t inferred = 0;
  };

  Kind kind = Kind::duration;
  bool is_rise = false;
  /// Whether it came about over many commits, so that no single one explains it.
  bool is_gradual = false;
  /// Whether later changes have taken it back.
  bool is_undone = false;
  Side before;
  Side after;
  /// How long the job's typical test takes afterwards, as a percentage of before. Absent for
  /// flakes, and if the job times too few tests.
  std::optional<std::int64_t> job_percent;
};

/// "duration", "flakes" or "job".
std::string_view name_of(TrendChange::Kind kind);
std::optional<TrendChange::Kind> trend_kind_named(std::string_view name);

/// A change with its place among the job's commits: it came after `last_before`, and no later than
/// `first_after`.
struct PlacedChange {
  TrendChange change;
  std::size_t last_before = 0;
  std::size_t first_after = 0;
  /// 0 for `Kind::job`.
  std::int64_t test = 0;
};

/// A test's median duration at the job's latest commits.
struct RecentDuration {
  std::int64_t test = 0;
  std::uint64_t median_ms = 0;
  std::uint64_t commits = 0;
};

struct JobTrends {
  std::vector<PlacedChange> changes;
  /// The slowest first.
  std::vector<RecentDuration> slowest;
};

}  // namespace faultline
