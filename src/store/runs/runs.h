// Reading stored runs.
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

struct RunHeading {
  RowId id = 0;
  RunFields fields;
  /// When it started if that is known, else when it arrived.
  Time at;
  Time received_at;
  RowId job_row = 0;
  std::optional<RowId> commit_row;
};

struct StoredRun {
  RunHeading heading;
  /// Without its failures, results, candidates and unlisted errors.
  LogReport report;
  std::size_t failure_count = 0;
  std::optional<Failure> cause;
};

/// Empty fields filter nothing.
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

  /// For a query that calls the runs table `r`. They view this filter.
  Conditions conditions() const&;
  Conditions conditions() const&& = delete;
  bool filters_only_project() const;
};

bool has_run(Connection& database, RowId id);
/// Throws Error if there is no such run.
StoredRun load_run(Connection& database, RowId id);
RunHeading load_heading(Connection& database, RowId id);
/// Newest first.
std::vector<RowId> find_runs(Connection& database, const RunFilter& filter, std::size_t limit);
Page<StoredRun> list_runs(Connection& database, const RunFilter& filter,
                          const PageRequest& request);

/// The pull requests that have a run at the commit. An empty `project` means any.
std::set<std::int64_t> pull_requests_at(Connection& database, const std::string& project,
                                        const std::string& commit);
/// Whether the commit has a run outside any pull request.
bool has_branch_run(Connection& database, const std::string& project, const std::string& commit);
/// Whether the project has a run from the file that a backfill gives this key.
bool has_source(Connection& database, const std::string& project, std::string_view key);
/// Two uploads are one run if they have the same fields and text.
std::string run_identity(const RunFields& fields, std::string_view text_digest);
/// Whether the run was uploaded with exactly these.
bool has_identity(Connection& database, RowId run, const RunFields& fields,
                  std::string_view text_digest);
std::uint64_t count_runs(Connection& database);

/// Passed and skipped ones, without durations.
std::vector<TestResult> load_named_results(Connection& database, RowId run);

}  // namespace faultline
