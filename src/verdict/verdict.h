#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "verdict/history.h"

namespace faultline {

/// In the order in which a report lists them.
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

struct Judgement {
  Verdict verdict = Verdict::unknown;
  std::string sentence;
  /// Those that the sentence rests on.
  std::vector<RunId> runs;
};

/// The first verdict of docs/verdicts.md that holds. In doubt it does not excuse.
Judgement judge(const Failure& failure, TestId test, History& history);

}  // namespace faultline
