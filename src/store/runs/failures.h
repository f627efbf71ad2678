// Reads stored failures. A failure is identified by its run and its ordinal, which is its index in
// the run's LogReport::failures.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "faultline/report.h"
#include "faultline/triage.h"
#include "store/db/connection.h"
#include "store/db/page.h"

namespace faultline {

/// Returns nothing if the run has no failure with that ordinal.
std::optional<Failure> load_failure(Connection& database, RowId run, std::int64_t ordinal);
Page<Failure> load_failures(Connection& database, RowId run, const PageRequest& request);
/// Returns the lines of the log on which the run has a failure, in order and without repeats.
std::vector<LineNumber> load_failure_lines(Connection& database, RowId run);
/// The title and the first line of a failure's message.
struct ErrorText {
  std::string title;
  std::string headline;
};
std::vector<ErrorText> load_errors_outside_tests(Connection& database, RowId run);
/// Returns the lines that may be the cause of a failed run, best first.
std::vector<Candidate> load_candidates(Connection& database, RowId run);
/// Returns the clusters of a run's failures, largest first. Their sizes count only this run.
std::vector<Cluster> load_run_clusters(Connection& database, RowId run, std::size_t limit);

/// A stored failure without the text of its message, which makes it cheap to load.
struct FailureOutline {
  std::int64_t ordinal = 0;
  /// The test's name, or empty outside any test. Valid only during the call of `visit`.
  std::string_view test;
  RowId message = 0;
  /// The cluster's public id.
  std::uint64_t cluster = 0;
  bool is_cause = false;
  /// Whether the failure made its run fail (it is neither flaky nor tolerated) and no earlier run
  /// of the same try has already counted it.
  bool is_breakage = false;
};
/// Calls `visit` for each of the run's failures that is in a cluster, in order of their ordinals.
void for_each_clustered_failure(Connection& database, RowId run,
                                const std::function<void(const FailureOutline&)>& visit);

struct RunFailure {
  RowId run = 0;
  Failure failure;
};

/// Returns a cluster's failures, those of the most recently stored run first.
Page<RunFailure> load_cluster_failures(Connection& database, RowId cluster,
                                       const PageRequest& request);

}  // namespace faultline
