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

/// Recomputes the flakes among the run and the other runs of its shard at its commit. Call this in
/// the transaction that stores or changes the run.
void update_flakes(Connection& database, RowId run);

/// A failure, which is not owned, and its index among its run's failures.
struct NumberedFailure {
  std::size_t ordinal;
  const Failure* failure;
};
/// Returns a judgement for each of these failures of the run, from the history that is stored now.
std::vector<Judgement> judge_failures(ResultCache& cache, const RunHeading& run,
                                      std::span<const NumberedFailure> failures);

/// Like `load_run`, but also loads all the run's failures, its candidates and its excerpt.
StoredRun load_whole_run(Connection& database, RowId id);

struct Check {
  CheckSubject subject;
  Gate gate;
  /// The problems of the runs that were judged, to pass to `arrange_by_problem`.
  std::vector<Problem> problems;
};
/// Judges the requested runs and evaluates the gate. The result must not outlive `rules`. Throws
/// Error if there is nothing to check.
Check check_runs(Connection& database, const CheckRequest& request, const CustomRules& rules);
/// Returns the runs that a check of `runs` would rely on and that an older parser read, in order of
/// id.
std::vector<RowId> find_outdated_evidence(Connection& database, std::span<const RowId> runs,
                                          const CustomRules& rules);

}  // namespace faultline
