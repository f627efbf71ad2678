#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "parsers/core/clue.h"
#include "parsers/core/findings.h"

namespace faultline {

struct Ranking {
  /// Best first; the first is the cause.
  std::vector<Candidate> candidates;
  /// The cause, then the clues that are failures of their own beside it.
  std::vector<Failure> failures;
};

/// Ranks a failed log's clues by where they stand: in the step that failed, close to its end,
/// specific, and first of their cascade. `is_noise` may be empty.
Ranking rank_clues(std::span<const Clue> clues,
                   const std::function<bool(std::string_view)>& is_noise);

/// Whether the clues alone show that a log failed, when nothing in it gives a verdict.
bool clues_show_failure(std::span<const Clue> clues, const Tally& tally);

}  // namespace faultline
