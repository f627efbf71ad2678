#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "parsers/cause/clue_list.h"
#include "parsers/cause/features.h"

namespace faultline {

/// A clue, with how likely it is to be the cause. The clue must outlive it.
struct ScoredClue {
  const Clue* clue = nullptr;
  Features features;
  int score = 0;
  /// If it has the score of a later clue whose cascade it starts, that clue's line; else 0.
  LineNumber cascade_end = 0;
  /// False if something shows that the error did no harm: it is outside the step that failed or
  /// after its end, the script went on after it, or passing runs print it too.
  bool is_suspect = true;
  bool is_noise = false;
};

/// Scores a failed log's clues, and returns them in the order of the log. A clue scores high if it
/// is specific, in the step that failed, close to that step's end, and the first of a cascade of
/// errors. `is_noise` may be empty.
std::vector<ScoredClue> score_clues(const ClueList& list,
                                    const std::function<bool(std::string_view)>& is_noise);

/// The clue that best explains a failure: the first of the cascade that includes the highest score.
/// `clues` must be in the order of the log, and not empty.
const ScoredClue& best_of(std::span<const ScoredClue* const> clues);

/// Calls `visit` as ParseOptions::on_ranked_line describes.
void for_each_ranked_line(
    std::span<const ScoredClue> clues,
    const std::function<void(std::span<const double>, const Failure&)>& visit);

/// The few clues with the highest scores and different headlines, highest first. They point into
/// `clues`.
std::vector<const ScoredClue*> leaders_of(std::span<const ScoredClue> clues);
Candidate candidate_from(const ScoredClue& scored);

/// Whether the clues alone show that a log failed, for a log that states no outcome.
bool clues_show_failure(std::span<const Clue> clues, bool has_passed_program);

}  // namespace faultline
