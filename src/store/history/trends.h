// The changes over time and the slowest tests that the nightly job has found.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/trend.h"
#include "store/history/job_timeline.h"

namespace faultline {

/// What to store for one job.
struct TrendRows {
  struct Change {
    TrendChange change;
    /// 0 for a change in the whole job.
    RowId test = 0;
    RowId before_run = 0;
    RowId after_run = 0;
    std::uint64_t commits_in_range = 0;
  };

  RowId job = 0;
  std::uint64_t commits = 0;
  RowId latest_run = 0;
  std::vector<Change> changes;
  std::vector<RecentDuration> slowest;
};

/// Replaces what is stored for the job. Rows about a run or a test that has been removed since they
/// were worked out are left out.
void save_trends(Connection& database, const TrendRows& rows);
/// Returns the project's jobs for which trends are stored.
std::vector<RowId> list_trend_jobs(Connection& database, RowId project);
void remove_trends(Connection& database, RowId job);

/// Selects jobs. An empty `job_key` or `platform` matches all.
struct TrendJobs {
  std::string project;
  std::string job_key;
  std::string platform;
};

struct TrendCoverage {
  /// When trends were last stored for any of the jobs. Absent if none are.
  std::optional<Time> at;
  /// The most commits that any of them had.
  std::uint64_t commits = 0;
};

TrendCoverage load_trend_coverage(Connection& database, const TrendJobs& jobs);

struct TrendFilter {
  TrendJobs jobs;
  /// Empty for all tests.
  std::vector<RowId> tests;
  std::optional<TrendChange::Kind> kind;
  /// Only the rises that have not been undone.
  bool is_worse = false;
};

struct StoredTrendChange {
  TrendChange change;
  /// Empty for a change in the whole job.
  std::string test;
  std::string job_key;
  std::string platform;
  TestedCommit last_before;
  TestedCommit first_after;
  /// How many trunk commits may have brought it: those after `last_before` that any job tested, up
  /// to and including `first_after`.
  std::uint64_t commits_in_range = 0;
};

/// The latest first.
std::vector<StoredTrendChange> list_trend_changes(Connection& database, const TrendFilter& filter,
                                                  std::size_t limit);

struct SlowTest {
  std::string name;
  std::string job_key;
  std::string platform;
  std::uint64_t median_ms = 0;
  std::uint64_t commits = 0;
};

/// The slowest first. A test is listed once for each of its jobs.
std::vector<SlowTest> list_slowest_tests(Connection& database, const TrendJobs& jobs,
                                         std::size_t limit);

/// Returns the job with exactly this key and platform, either of which may be empty.
std::optional<RowId> find_exact_job(Connection& database, const TrendJobs& job);

}  // namespace faultline
