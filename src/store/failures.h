// Reading stored failures.
#pragma once

#include <optional>
#include <vector>

#include "faultline/report.h"
#include "faultline/triage.h"
#include "store/connection.h"
#include "store/page.h"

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

struct RunFailure {
  RowId run = 0;
  Failure failure;
};

/// A cluster's failures, from the latest upload back.
Page<RunFailure> load_cluster_failures(Connection& database, RowId cluster,
                                       const PageRequest& request);

}  // namespace faultline
