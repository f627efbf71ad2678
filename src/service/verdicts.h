// Verdicts on stored runs.
#pragma once

#include <span>
#include <vector>

#include "model/custom_rules.h"
#include "store/runs.h"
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
std::vector<Judgement> judge_failures(Connection& database, const StoredRun& run,
                                      std::span<const NumberedFailure> failures,
                                      const Policy& policy);

/// The run with all its failures and candidates.
StoredRun load_whole_run(Connection& database, RowId id);

/// The latest attempt of each job that passes the filter, at its commit, or else at its pull
/// request's latest. Throws Error if there is none.
std::vector<RowId> runs_to_check(Connection& database, RunFilter filter);
Gate check_runs(Connection& database, std::span<const RowId> runs, const CustomRules& rules);
/// The runs that checking these would use, and that an older parser read, oldest first.
std::vector<RowId> find_outdated_evidence(Connection& database, std::span<const RowId> runs,
                                          const CustomRules& rules);

}  // namespace faultline
