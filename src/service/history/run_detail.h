// What is shown of one run, or of two side by side.
#pragma once

#include <optional>
#include <vector>

#include "service/history/verdicts.h"
#include "store/db/page.h"

namespace faultline {

/// A run with its largest problems and clusters, and one page of its failures.
struct RunDetail {
  struct JudgedFailure {
    Failure failure;
    Judgement judgement;
    /// The id of its problem; 0 if it is in none.
    std::uint64_t problem = 0;
  };

  StoredRun run;
  std::optional<JudgedFailure> cause;
  /// Other lines that may be the cause; empty if the cause is certain.
  std::vector<Failure> alternatives;
  Page<JudgedFailure> failures;
  std::vector<Problem> problems;
  /// Each has the title that a person gave it, if one did.
  std::vector<Cluster> clusters;
};

/// Throws Error if there is no such run.
RunDetail load_run_detail(ResultCache& cache, RowId id, const PageRequest& request);

/// Two runs' reports with all that `compare` reads of them.
struct ReportPair {
  LogReport older;
  LogReport newer;
};
/// Throws Error unless both runs exist, in one project.
ReportPair load_reports_to_compare(Connection& database, RowId older, RowId newer);

}  // namespace faultline
