#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "verdict/history.h"

namespace faultline {

/// Whether a failure is new, or why it is excused. Reports list them in this order, and all that
/// come after `unknown` are excused.
enum class Verdict : std::uint8_t {
  is_new,
  unknown,
  broken_trunk,
  flaky,
  infrastructure,
  quarantined,
  tolerated
};

std::string_view name_of(Verdict verdict);
constexpr bool is_excused(Verdict verdict) { return verdict > Verdict::unknown; }

/// A verdict, with its evidence.
struct Judgement {
  Verdict verdict = Verdict::unknown;
  /// The reason for the verdict, for people to read.
  std::string sentence;
  /// The runs that the sentence rests on.
  std::vector<RunId> runs;
};

/// Gives the failure the first verdict of docs/verdicts.md that holds. In doubt it does not excuse.
Judgement judge(const Failure& failure, TestId test, History& history);

}  // namespace faultline
