// A gate's verdicts arranged by problem, for people to read. The gate's result never depends on it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "verdict/gate.h"

namespace faultline {

struct JudgedProblem {
  /// Its failures and clusters are those of `groups`. Its id is 0 for failures with no message.
  Problem problem;
  /// In the gate's order, so new ones come first. They point into the gate.
  std::vector<const Gate::Group*> groups;

  /// The least excused of its groups' verdicts.
  Verdict verdict() const { return groups.front()->judgement.verdict; }
  /// Such as "2 new, 30 broken-trunk". Empty if all its failures have one verdict.
  std::string describe_verdicts() const;
};

/// New ones first, and otherwise in the order of `problems`. A cluster that none of those holds is
/// a problem of its own.
std::vector<JudgedProblem> arrange_by_problem(const Gate& gate, std::span<const Problem> problems);

}  // namespace faultline
