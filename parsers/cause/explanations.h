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
  /// The failures outside tests, with the likeliest cause first.
  std::vector<Failure> failures;
  std::vector<UnlistedError> unlisted_errors;
};

/// Finds a reason for every span in `failed`, which lists inner spans first and the log last. A
/// span that holds no failure gets one from its best clue. A span that holds one gets another only
/// for an independent error, such as a crash. `cause` is always listed as a failure, unless it is
/// null.
Explanations explain_spans(std::span<const Span* const> failed, std::span<const FailedTest> tests,
                           std::span<const ScoredClue> clues, const ScoredClue* cause);

}  // namespace faultline
