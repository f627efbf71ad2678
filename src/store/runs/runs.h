// Reads stored runs.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "model/run_fields.h"
#include "store/db/connection.h"
#include "store/db/page.h"

namespace faultline {

/// A stored run's metadata, without anything that was parsed from its log.
struct RunHeading {
  RowId id = 0;
  RunFields fields;
  /// When the run started if that is known, or else when it was received.
  Time at;
  Time received_at;
  RowId job_row = 0;
  /// Absent if the run names no commit.
  std::optional<RowId> commit_row;
};

struct StoredRun {
  RunHeading heading;
  /// The report's failures, results, candidates and unlisted errors are left empty.
  LogReport report;
  std::size_t failure_count = 0;
  /// The failure to read first. Absent if the report names none.
  std::optional<Failure> cause;
};

/// Selects runs. A field that is empty or absent matches every run.
struct RunFilter {
  std::string project;
  std::string job;
  std::string commit;
  std::string branch;
  std::string platform;
  std::string outcome;
  std::string label;
  std::optional<std::int64_t> pr;
  std::optional<Time> since;
  std::optional<Time> until;
  std::string url;

  /// Returns the filter as SQL, for a query that calls the runs table `r`. The result refers to
  /// this filter's strings, and must not outlive it.
  Conditions conditions() const&;
  Conditions conditions() const&& = delete;
  bool filters_only_project() const;
};

bool has_run(Connection& database, RowId id);
/// Throws Error if there is no such run.
StoredRun load_run(Connection& database, RowId id);
/// Throws Error if there is no such run.
RunHeading load_heading(Connection& database, RowId id);
/// Returns the ids of up to `limit` matching runs, newest first.
std::vector<RowId> find_runs(Connection& database, const RunFilter& filter, std::size_t limit);
/// Returns a page of the matching runs, newest first.
Page<StoredRun> list_runs(Connection& database, const RunFilter& filter,
                          const PageRequest& request);

/// Returns the pull requests that have a run at the commit. An empty `project` means any project.
std::set<std::int64_t> pull_requests_at(Connection& database, const std::string& project,
                                        const std::string& commit);
/// Whether the commit has a run outside any pull request.
bool has_branch_run(Connection& database, const std::string& project, const std::string& commit);
/// Whether the project has a run from the file that a backfill knows by this key.
bool has_source(Connection& database, const std::string& project, std::string_view key);
/// Returns the digest by which a repeated upload is recognised. Two uploads are one run if they
/// have the same fields and text.
std::string run_identity(const RunFields& fields, std::string_view text_digest);
/// Whether the run was uploaded with exactly these fields and this text.
bool has_identity(Connection& database, RowId run, const RunFields& fields,
                  std::string_view text_digest);
std::uint64_t count_runs(Connection& database);

/// Returns the run's passed and skipped tests with their names, and without durations.
std::vector<TestResult> load_named_results(Connection& database, RowId run);

}  // namespace faultline
