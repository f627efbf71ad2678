#pragma once

#include <span>
#include <vector>

#include "faultline/report.h"
#include "parsers/cause/ranking.h"
#include "parsers/core/span.h"

namespace faultline {

/// A failed test that made its program fail.
struct FailedTest {
  const Span* span = nullptr;
  Kind kind = Kind::test;
  LineNumber line = 0;
};

/// What went wrong in a failed log, apart from its tests.
struct Explanations {
  /// The one that is most likely the cause comes first.
  std::vector<Failure> failures;
  std::vector<UnlistedError> unlisted_errors;
};

/// Accounts for every span in `failed`, which has inner ones first and the log last. A span that
/// holds no failure gets one of its own. One that does still gets another if something else in it
/// died too. `cause`, unless it is null, is among the failures in any case.
Explanations explain_spans(std::span<const Span* const> failed, std::span<const FailedTest> tests,
                           std::span<const ScoredClue> clues, const ScoredClue* cause);

}  // namespace faultline
