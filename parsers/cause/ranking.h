#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "parsers/cause/clue.h"

namespace faultline {

struct ScoredClue {
  const Clue* clue = nullptr;
  int score = 0;
  std::string reason;
  /// Nothing shows that it did no harm: it is in a step that failed, the script did not go on from
  /// it, and passing runs do not print it.
  bool is_suspect = true;
  bool is_noise = false;
};

/// Scores a failed log's clues by where they stand: in the step that failed, close to its end,
/// specific, and first of their cascade. They come in the order of the log. `is_noise` may be
/// empty.
std::vector<ScoredClue> score_clues(std::span<const Clue> clues,
                                    const std::function<bool(std::string_view)>& is_noise);

/// The clue that best explains a failure, of some that are in the order of the log: the first of
/// the cascade that the one with the highest score is part of. There must be at least one.
const ScoredClue& best_of(std::span<const ScoredClue* const> clues);

/// The few with the highest scores, highest first.
std::vector<const ScoredClue*> leaders_of(std::span<const ScoredClue> clues);
Candidate candidate_from(const ScoredClue& scored);

/// Whether the clues alone show that a log failed, when nothing in it gives a verdict.
bool clues_show_failure(std::span<const Clue> clues, bool has_passed_program);

}  // namespace faultline
