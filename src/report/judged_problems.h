// A gate's verdicts arranged by problem, for people to read. The gate's result never depends on it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "verdict/gate.h"

namespace faultline {

/// A problem, with the verdicts on its failures.
struct JudgedProblem {
  /// The problem, counting only the failures and clusters in `groups`. Its id is 0 for failures
  /// with no message.
  Problem problem;
  /// The problem's groups in the gate's order, so new ones first. Never empty. They point into the
  /// gate.
  std::vector<const Gate::Group*> groups;

  /// The first of the groups' verdicts, which is the one that most needs attention.
  Verdict verdict() const { return groups.front()->judgement.verdict; }
  /// A count by verdict, such as "2 new, 30 broken-trunk". Empty if all the failures have one
  /// verdict.
  std::string describe_verdicts() const;
};

/// Sorts the gate's groups into problems, ordered by verdict and then as in `problems`. A cluster
/// that is in none of `problems` becomes a problem of its own.
std::vector<JudgedProblem> arrange_by_problem(const Gate& gate, std::span<const Problem> problems);

}  // namespace faultline
