// Verdicts on stored runs.
#pragma once

#include <span>
#include <vector>

#include "faultline/triage.h"
#include "model/custom_rules.h"
#include "service/history/check_subject.h"
#include "store/runs/runs.h"
#include "verdict/gate.h"
#include "verdict/verdict.h"

namespace faultline {

/// Call in the transaction that stores or changes the run.
void update_flakes(Connection& database, RowId run);

struct NumberedFailure {
  std::size_t ordinal;
  const Failure* failure;
};
/// One for each of these failures of the run, from what is stored now.
std::vector<Judgement> judge_failures(ResultCache& cache, const RunHeading& run,
                                      std::span<const NumberedFailure> failures);

/// The run with all its failures and candidates.
StoredRun load_whole_run(Connection& database, RowId id);

struct Check {
  CheckSubject subject;
  Gate gate;
  /// Of the runs that were judged. They are for `arrange_by_problem`.
  std::vector<Problem> problems;
};
/// The result must not outlive `rules`. Throws Error if there is nothing to check.
Check check_runs(Connection& database, const CheckRequest& request, const CustomRules& rules);
/// The runs that checking these would use, and that an older parser read, oldest first.
std::vector<RowId> find_outdated_evidence(Connection& database, std::span<const RowId> runs,
                                          const CustomRules& rules);

}  // namespace faultline
