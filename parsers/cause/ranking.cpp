// A job prints errors all the time and gets over most of them. Each clue is scored by one weighted
// sum of its features, and the winner then gives way to the start of its own cascade.

#include "parsers/cause/ranking.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/arithmetic.h"
#include "base/text.h"
#include "parsers/cause/failed_steps.h"
#include "parsers/cause/weights.h"

namespace faultline {
namespace {

constexpr std::size_t max_candidates = 8;

int score_of(const Features& features) {
  double points = 0;
  for (std::size_t i = 0; i < feature_count; ++i) {
    points += features.values.at(i) * weights.at(i).fitted;
  }
  return static_cast<int>(std::lround(points));
}

/// Each feature that moved the score, with its points.
std::string explain_score(const Features& features) {
  std::string parts;
  for (std::size_t i = 0; i < feature_count; ++i) {
    const long points = std::lround(features.values.at(i) * weights.at(i).fitted);
    if (points != 0) extend(parts, "; ", fmt::format("{} {:+}", weights.at(i).description, points));
  }
  return parts;
}

bool did_no_harm(const Features& features) {
  return features.has(Feature::outside_failed_step) || features.has(Feature::survived) ||
         features.has(Feature::cleanup) || features.has(Feature::after_step_failed);
}

/// Whether `earlier` belongs to the cascade that `later` is part of.
bool leads_to(const Clue& earlier, const Clue& later, const Clue& winner) {
  constexpr std::uint64_t same_tool_gap = 60;
  constexpr std::uint64_t after_fatal_gap = 10;
  constexpr std::uint64_t adjacent_gap = 2;
  const std::uint64_t gap = remainder_of(later.position.lines, earlier.position.lines);
  if (winner.stands_alone) return earlier.rule == winner.rule && gap <= same_tool_gap;
  if (earlier.strength == Strength::fatal && winner.kind != Kind::timeout) {
    return gap <= (earlier.rule == winner.rule ? same_tool_gap : after_fatal_gap);
  }
  return earlier.strength >= std::max(winner.strength, Strength::vague) && gap <= adjacent_gap;
}

bool has_stack(const Clue& clue) {
  return clue.origin == Clue::Origin::traceback ||
         contains_any(clue.message.text, {"\n    at ", "\n\tat "});
}

using ReverseIterator = std::span<const ScoredClue* const>::reverse_iterator;

/// The clue with the highest score. Of equals it is the later, which is closer to the failure.
ReverseIterator highest_of(std::span<const ScoredClue* const> clues) {
  return std::ranges::max_element(clues.rbegin(), clues.rend(), {}, &ScoredClue::score);
}

/// The first clue of the cascade that `last` ends. `end` is the end of its reversed list.
const ScoredClue& cascade_start(const ReverseIterator& last, const ReverseIterator& end) {
  const Clue& winner = *(*last)->clue;
  const ScoredClue* start = *last;
  for (const ScoredClue* earlier : std::ranges::subrange(last + 1, end)) {
    if (&earlier->clue->span->step() != &winner.span->step()) break;
    // Neither a symptom of an error above nor a line that sounds harmless starts a cascade.
    const bool may_start = earlier->is_suspect && !earlier->features.has(Feature::symptom) &&
                           earlier->clue->harmless != Harmless::phrase;
    if (may_start && leads_to(*earlier->clue, *start->clue, winner)) start = earlier;
  }
  return *start;
}

std::vector<const ScoredClue*> pointers_to(std::span<const ScoredClue> clues) {
  std::vector<const ScoredClue*> pointers;
  pointers.reserve(clues.size());
  for (const ScoredClue& scored : clues) pointers.push_back(&scored);
  return pointers;
}

/// Lifts the first error of the winner's cascade above it.
void prefer_cascade_start(std::vector<ScoredClue>& all) {
  const std::vector<const ScoredClue*> clues = pointers_to(all);
  const ScoredClue& winner = **highest_of(clues);
  ScoredClue& start = all[&best_of(clues) - all.data()];
  start.score = winner.score + 1;
  if (&start != &winner) start.cascade_end = winner.clue->line;
}

}  // namespace

std::vector<ScoredClue> score_clues(const ClueList& list,
                                    const std::function<bool(std::string_view)>& is_noise) {
  std::vector<const Clue*> clues;
  clues.reserve(list.clues().size() + list.guesses().size());
  for (const Clue& clue : list.clues()) clues.push_back(&clue);
  for (const Clue& guess : list.guesses()) clues.push_back(&guess);
  if (clues.empty()) return {};
  std::ranges::stable_sort(clues, {}, &Clue::line);

  const std::vector<Features> features = find_features(clues);
  std::vector<ScoredClue> all;
  all.reserve(clues.size());
  for (std::size_t i = 0; i < clues.size(); ++i) {
    const Clue& clue = *clues[i];
    const bool is_known_noise = is_noise && is_noise(clue.message.headline());
    all.push_back(
        {.clue = &clue,
         .features = features[i],
         .score = score_of(features[i]) - (is_known_noise ? Candidate::noise_penalty : 0),
         .is_suspect = !is_known_noise && !clue.is_only_a_guess && !did_no_harm(features[i]),
         .is_noise = is_known_noise});
  }
  prefer_cascade_start(all);
  return all;
}

const ScoredClue& best_of(std::span<const ScoredClue* const> clues) {
  return cascade_start(highest_of(clues), clues.rend());
}

void for_each_ranked_line(
    std::span<const ScoredClue> clues,
    const std::function<void(std::span<const double>, const Failure&)>& visit) {
  const std::vector<const ScoredClue*> pointers = pointers_to(clues);
  const std::span<const ScoredClue* const> all(pointers);
  for (auto clue = all.rbegin(); clue != all.rend(); ++clue) {
    if ((*clue)->is_noise) continue;
    visit((*clue)->features.values, failure_from(*cascade_start(clue, all.rend()).clue));
  }
}

std::vector<const ScoredClue*> leaders_of(std::span<const ScoredClue> clues) {
  std::vector<const ScoredClue*> order = pointers_to(clues);
  std::ranges::stable_sort(order, std::greater{}, &ScoredClue::score);
  std::vector<const ScoredClue*> leaders;
  for (const ScoredClue* next : order) {
    const bool is_repeat = std::ranges::any_of(leaders, [&](const ScoredClue* leader) {
      return leader->clue->message.headline() == next->clue->message.headline();
    });
    if (!is_repeat) leaders.push_back(next);
    if (leaders.size() == max_candidates) break;
  }
  return leaders;
}

Candidate candidate_from(const ScoredClue& scored) {
  const int score = scored.score + (scored.is_noise ? Candidate::noise_penalty : 0);
  std::string reason = explain_score(scored.features);
  if (scored.cascade_end != 0) {
    extend(reason, "; ",
           fmt::format("starts the cascade that reaches line {}", scored.cascade_end));
  }
  return {failure_from(*scored.clue), score, scored.is_noise, std::string(scored.clue->rule),
          std::move(reason)};
}

bool clues_show_failure(std::span<const Clue> clues, bool has_passed_program) {
  constexpr std::uint64_t last_words = 1;
  constexpr std::uint64_t closing_lines = 30;
  std::vector<const Clue*> pointers;
  pointers.reserve(clues.size());
  for (const Clue& clue : clues) pointers.push_back(&clue);
  const std::uint64_t end = find_failed_steps(pointers).end.lines;
  return std::ranges::any_of(clues, [&](const Clue& clue) {
    if (clue.survived || clue.span->step().is_cleanup || clue.span->passed_around() != nullptr) {
      return false;
    }
    const std::uint64_t distance = remainder_of(end, clue.position.lines);
    // After tests that passed, an error line without a stack may be mere shutdown noise.
    const bool has_passed = has_passed_program && !has_stack(clue);
    if (clue.strength == Strength::status) return distance <= closing_lines;
    if (clue.harmless == Harmless::phrase) return false;
    return clue.strength == Strength::fatal ||
           (clue.states_error() && distance <= last_words && !has_passed);
  });
}

}  // namespace faultline
