// Reading stored failures.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "faultline/report.h"
#include "faultline/triage.h"
#include "store/db/connection.h"
#include "store/db/page.h"

namespace faultline {

std::optional<Failure> load_failure(Connection& database, RowId run, std::int64_t ordinal);
Page<Failure> load_failures(Connection& database, RowId run, const PageRequest& request);
/// Distinct, and in order.
std::vector<LineNumber> load_failure_lines(Connection& database, RowId run);
std::optional<Failure> load_test_failure(Connection& database, RowId run, RowId test);
/// The titles, and the first lines, of the failures outside tests.
struct ErrorText {
  std::string title;
  std::string headline;
};
std::vector<ErrorText> load_errors_outside_tests(Connection& database, RowId run);
/// Best first.
std::vector<Candidate> load_candidates(Connection& database, RowId run);
/// The clusters of a run's failures, counted within the run, largest first.
std::vector<Cluster> load_run_clusters(Connection& database, RowId run, std::size_t limit);

/// A stored failure without its text.
struct FailureOutline {
  std::int64_t ordinal = 0;
  std::string_view test;
  RowId message = 0;
  std::uint64_t cluster = 0;
  bool is_cause = false;
  /// It failed its run, and no other part of the job has counted it.
  bool is_breakage = false;
};
/// In the order of the log.
void for_each_clustered_failure(Connection& database, RowId run,
                                const std::function<void(const FailureOutline&)>& visit);

struct RunFailure {
  RowId run = 0;
  Failure failure;
};

/// A cluster's failures, from the latest upload back.
Page<RunFailure> load_cluster_failures(Connection& database, RowId cluster,
                                       const PageRequest& request);

}  // namespace faultline
