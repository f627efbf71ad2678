// A job prints errors all the time and gets over most of them. The one that mattered is found by
// asking how much the job still got done after it: a clue starts from a score for its strength and
// loses more the further it lies from the end of the step that failed. The winner then gives way
// to the start of its own cascade.

#include "parsers/cause/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"

namespace faultline {
namespace {

constexpr std::size_t max_candidates = 8;

struct Weight {
  std::string_view name;
  int start;
  /// The points lost each time the distance from the end doubles, counted in units of `grace`
  /// lines.
  int decay;
  double grace;
};

/// By Strength. A parallel build runs on for thousands of lines after a fatal error; a program
/// that prints hundreds after a lesser one has got over it.
constexpr std::array<Weight, 5> weights{{{"says only that something failed", 12, 1, 8},
                                         {"among the last output", 24, 3, 1},
                                         {"worded as an error", 48, 8, 4},
                                         {"a specific error", 72, 8, 8},
                                         {"a fatal error", 92, 4, 16}}};

constexpr int survived_penalty = 45;
constexpr int afterwards_penalty = 45;
constexpr int lesser_step_penalty = 20;
constexpr int other_step_penalty = 100;

void penalise(ScoredClue& scored, int points, std::string_view why) {
  scored.score -= points;
  extend(scored.reason, "; ", why);
}

void acquit(ScoredClue& scored, int points, std::string_view why) {
  penalise(scored, points, why);
  scored.is_suspect = false;
}

bool has_failed(const Span& step) {
  return (step.outcome == Outcome::failed || step.ending.cut_short) &&
         step.passed_around() == nullptr;
}

/// What the scores of all the clues in one log depend on.
struct Context {
  /// Of the steps that failed, the one that did the most. A short one before it was allowed to
  /// fail, and a short one after it failed for want of its results.
  const Span* main_failure = nullptr;
  /// Steps that say nothing of why the build went red, because another failed by itself: one that
  /// was stopped from outside, or one that met an outage afterwards.
  std::set<const Span*> bystanders;
  /// The last position outside clean-up.
  std::uint64_t end = 0;
};

std::set<const Span*> find_bystanders(std::span<const Clue> clues) {
  std::set<const Span*> failed;
  std::set<const Span*> stopped;
  std::set<const Span*> met_outage;
  for (const Clue& clue : clues) {
    const Span& step = clue.span->step();
    if (!has_failed(step) || step.is_cleanup) continue;
    failed.insert(&step);
    if (clue.is_cancellation || step.outcome != Outcome::failed) stopped.insert(&step);
    if (clue.kind == Kind::infrastructure && !clue.survived) met_outage.insert(&step);
  }
  const Span* first = nullptr;
  for (const Span* step : failed) {
    const bool is_earlier = first == nullptr || std::pair(step->end_line, first->id) <
                                                    std::pair(first->end_line, step->id);
    if (!stopped.contains(step) && is_earlier) first = step;
  }
  if (first == nullptr) return {};
  stopped.merge(met_outage);
  std::erase_if(stopped, [&](const Span* step) {
    return step->is_within(*first) || first->is_within(*step);
  });
  return stopped;
}

Context survey(std::span<const Clue> clues) {
  Context context{.bystanders = find_bystanders(clues)};
  for (const Clue& clue : clues) {
    const Span& step = clue.span->step();
    if (step.is_cleanup) continue;
    const bool has_ended = step.outcome != Outcome::unknown;
    context.end = std::max({context.end, clue.position, has_ended ? step.end : 0});
    if (!has_failed(step) || context.bystanders.contains(&step)) continue;
    const Span* const main = context.main_failure;
    if (main == nullptr || step.is_within(*main) ||
        (!main->is_within(step) && step.end - step.start > 2 * (main->end - main->start))) {
      context.main_failure = &step;
    }
  }
  return context;
}

ScoredClue score_clue(const Clue& clue, const Context& context) {
  const Span& step = clue.span->step();
  const bool in_failed_step = has_failed(step);
  const std::uint64_t end = in_failed_step ? step.end : context.end;
  const std::uint64_t distance = end - std::min(end, clue.position);
  const Weight& weight = weights.at(std::size_t(clue.strength));
  const double doublings = std::log2(1 + static_cast<double>(distance) / weight.grace);

  ScoredClue scored{
      &clue, weight.start - static_cast<int>(std::lround(weight.decay * doublings)),
      concat({weight.name, ", ", std::to_string(distance), " lines of output before the ",
              in_failed_step ? "step failed" : "end"})};
  if (context.main_failure != nullptr && !in_failed_step) {
    acquit(scored, other_step_penalty, "outside the step that failed");
  } else if (clue.survived && step.outcome != Outcome::passed) {
    acquit(scored, survived_penalty, "the script went on from it");
  }
  if (context.bystanders.contains(&step)) {
    penalise(scored, other_step_penalty, "another step had failed by itself");
  } else if (in_failed_step && context.main_failure != nullptr && &step != context.main_failure) {
    penalise(scored, lesser_step_penalty, "another step failed too");
  }
  if (step.is_cleanup) acquit(scored, afterwards_penalty, "during clean-up");
  if (in_failed_step && clue.line > step.end_line) {
    acquit(scored, afterwards_penalty, "after the step had failed");
  }
  return scored;
}

/// Whether `earlier` belongs to the cascade that `later` is part of.
bool leads_to(const Clue& earlier, const Clue& later, const Clue& winner) {
  constexpr std::uint64_t same_tool_gap = 60;
  constexpr std::uint64_t after_fatal_gap = 10;
  constexpr std::uint64_t adjacent_gap = 2;
  const std::uint64_t gap = later.position - std::min(later.position, earlier.position);
  if (winner.stands_alone) return earlier.rule == winner.rule && gap <= same_tool_gap;
  if (earlier.strength == Strength::fatal && winner.kind != Kind::timeout) {
    return gap <= (earlier.rule == winner.rule ? same_tool_gap : after_fatal_gap);
  }
  return earlier.strength >= std::max(winner.strength, Strength::vague) && gap <= adjacent_gap;
}

using Place = std::span<const ScoredClue* const>::reverse_iterator;

/// The clue with the highest score. Of equals it is the later, which is closer to the failure.
Place highest_of(std::span<const ScoredClue* const> clues) {
  return std::ranges::max_element(clues.rbegin(), clues.rend(), {}, &ScoredClue::score);
}

/// Lifts the first error of the winner's cascade above it.
void prefer_cascade_start(std::vector<ScoredClue>& all) {
  std::vector<const ScoredClue*> clues;
  clues.reserve(all.size());
  for (const ScoredClue& scored : all) clues.push_back(&scored);
  const ScoredClue& winner = **highest_of(clues);
  const auto start_index = &best_of(clues) - all.data();
  ScoredClue& start = all[start_index];
  start.score = winner.score + 1;
  if (&start != &winner) {
    extend(start.reason, "; ",
           "starts the cascade that reaches line " + std::to_string(winner.clue->line));
  }
}

}  // namespace

std::vector<ScoredClue> score_clues(std::span<const Clue> clues,
                                    const std::function<bool(std::string_view)>& is_noise) {
  if (clues.empty()) return {};
  const Context context = survey(clues);
  std::vector<ScoredClue> all;
  for (const Clue& clue : clues) {
    ScoredClue& scored = all.emplace_back(score_clue(clue, context));
    if (is_noise && is_noise(clue.message.headline())) {
      scored.score -= Candidate::noise_penalty;
      scored.is_noise = true;
      scored.is_suspect = false;
    }
  }
  std::ranges::stable_sort(all, {}, [](const ScoredClue& scored) { return scored.clue->line; });
  prefer_cascade_start(all);
  return all;
}

const ScoredClue& best_of(std::span<const ScoredClue* const> clues) {
  const Place highest = highest_of(clues);
  const Clue& winner = *(*highest)->clue;
  const ScoredClue* start = *highest;
  for (const ScoredClue* earlier : std::ranges::subrange(highest + 1, clues.rend())) {
    if (&earlier->clue->span->step() != &winner.span->step()) break;
    if (earlier->is_suspect && leads_to(*earlier->clue, *start->clue, winner)) start = earlier;
  }
  return *start;
}

std::vector<const ScoredClue*> leaders_of(std::span<const ScoredClue> clues) {
  std::vector<const ScoredClue*> order;
  order.reserve(clues.size());
  for (const ScoredClue& scored : clues) order.push_back(&scored);
  std::ranges::stable_sort(order, std::greater{}, &ScoredClue::score);
  order.resize(std::min(order.size(), max_candidates));
  return order;
}

Candidate candidate_from(const ScoredClue& scored) {
  const int score = scored.score + (scored.is_noise ? Candidate::noise_penalty : 0);
  return {failure_from(*scored.clue), score, scored.is_noise, std::string(scored.clue->rule),
          scored.reason};
}

bool clues_show_failure(std::span<const Clue> clues, bool has_passed_program) {
  constexpr std::uint64_t last_words = 1;
  constexpr std::uint64_t closing_lines = 30;
  const std::uint64_t end = survey(clues).end;
  return std::ranges::any_of(clues, [&](const Clue& clue) {
    if (clue.survived || clue.span->step().is_cleanup || clue.span->passed_around() != nullptr) {
      return false;
    }
    const std::uint64_t distance = end - std::min(end, clue.position);
    // After tests that passed, an error line may be mere shutdown noise.
    const bool has_passed = has_passed_program && clue.rule != "traceback";
    if (clue.strength == Strength::status) return distance <= closing_lines;
    return clue.strength == Strength::fatal ||
           (clue.strength == Strength::error && distance <= last_words && !has_passed);
  });
}

}  // namespace faultline
