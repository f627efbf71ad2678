// A job prints errors all the time and gets over most of them. The one that mattered is found by
// asking how much the job still got done after it: a clue starts from a score for its strength and
// loses more the further it lies from the end of the step that failed. The winner then gives way
// to the start of its own cascade.

#include "parsers/core/ranking.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "model/text.h"

namespace faultline {
namespace {

constexpr std::size_t max_candidates = 8;

struct Weight {
  std::string_view name;
  int start;
  /// Lost each time the distance doubles, counted in units of `grace` lines.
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

struct Scored {
  const Clue* clue;
  int score;
  std::string reason;
  bool is_suspect = true;
  bool is_noise = false;

  void penalise(int points, std::string_view why) {
    score -= points;
    is_suspect = false;
    extend(reason, "; ", why);
  }
};

struct Setting {
  /// Of the steps that failed, the one that did the most. A short one before it was allowed to
  /// fail, and a short one after it failed for want of its results.
  const Step* main_failure = nullptr;
  /// The last position outside clean-up.
  std::uint64_t end = 0;
};

Setting survey(std::span<const Clue> clues) {
  Setting setting;
  for (const Clue& clue : clues) {
    const Step& step = *clue.step;
    const Step* const main = setting.main_failure;
    if (step.state == Step::State::failed && !step.is_cleanup &&
        (main == nullptr || step.end - step.start > 2 * (main->end - main->start))) {
      setting.main_failure = &step;
    }
    if (!clue.step->is_cleanup) {
      setting.end = std::max({setting.end, clue.position, clue.step->end});
    }
  }
  return setting;
}

Scored score_clue(const Clue& clue, const Setting& setting) {
  const Step& step = *clue.step;
  const bool in_failed_step = step.state == Step::State::failed;
  const std::uint64_t end = in_failed_step ? step.end : setting.end;
  const std::uint64_t distance = end - std::min(end, clue.position);
  const Weight& weight = weights.at(std::size_t(clue.strength));
  const double doublings = std::log2(1 + static_cast<double>(distance) / weight.grace);

  Scored scored{&clue, weight.start - static_cast<int>(std::lround(weight.decay * doublings)),
                concat({weight.name, ", ", std::to_string(distance), " lines of output before the ",
                        in_failed_step ? "step failed" : "end"})};
  if (setting.main_failure != nullptr && !in_failed_step) {
    scored.penalise(other_step_penalty, "outside the step that failed");
  } else if (clue.survived && step.state != Step::State::passed) {
    scored.penalise(survived_penalty, "the script went on from it");
  }
  if (in_failed_step && setting.main_failure != nullptr && &step != setting.main_failure) {
    scored.score -= lesser_step_penalty;
    extend(scored.reason, "; ", "another step failed too");
  }
  if (step.is_cleanup) scored.penalise(afterwards_penalty, "during clean-up");
  if (in_failed_step && clue.line > step.failed_at) {
    scored.penalise(afterwards_penalty, "after the step had failed");
  }
  return scored;
}

/// Whether `earlier` belongs to the cascade that `later` is part of.
bool leads_to(const Clue& earlier, const Clue& later, const Clue& winner) {
  constexpr std::uint64_t same_tool_gap = 60;
  constexpr std::uint64_t adjacent_gap = 2;
  const std::uint64_t gap = later.position - std::min(later.position, earlier.position);
  if (winner.stands_alone) return earlier.rule == winner.rule && gap <= same_tool_gap;
  if (earlier.strength == Strength::fatal && winner.kind != Kind::timeout) {
    return gap <= (earlier.rule == winner.rule ? same_tool_gap : 5 * adjacent_gap);
  }
  return earlier.strength >= std::max(winner.strength, Strength::vague) && gap <= adjacent_gap;
}

/// Lifts the first error of the winner's cascade above it.
void prefer_cascade_start(std::vector<Scored>& all) {
  // Of equals, the later one is closer to the failure.
  const auto winner = std::ranges::max_element(all.rbegin(), all.rend(), {}, &Scored::score);
  auto start = winner;
  for (auto earlier = winner + 1; earlier != all.rend(); ++earlier) {
    if (earlier->clue->step != winner->clue->step) break;
    if (earlier->is_suspect && leads_to(*earlier->clue, *start->clue, *winner->clue)) {
      start = earlier;
    }
  }
  start->score = winner->score + 1;
  if (start != winner) {
    extend(start->reason, "; ",
           "starts the cascade that reaches line " + std::to_string(winner->clue->line));
  }
}

/// Builds repeat their errors in a summary, so each is taken once.
std::vector<Failure> failures_beside(const Clue& cause, const std::vector<Scored>& all) {
  std::vector<Failure> failures{failure_from(cause)};
  const auto identity = [](const Clue& clue) {
    return concat({clue.message.location, "\n",
                   clue.message.gist.empty() ? clue.message.headline() : clue.message.gist});
  };
  std::set<std::string> seen{identity(cause)};
  for (const Scored& other : all) {
    const Clue& clue = *other.clue;
    if (!clue.stands_alone || !other.is_suspect) continue;
    if (!cause.stands_alone && clue.step == cause.step) continue;
    if (clue.step->state != cause.step->state) continue;
    if (seen.insert(identity(clue)).second) failures.push_back(failure_from(clue));
  }
  return failures;
}

}  // namespace

Ranking rank_clues(std::span<const Clue> clues,
                   const std::function<bool(std::string_view)>& is_noise) {
  if (clues.empty()) return {};
  const Setting setting = survey(clues);
  std::vector<Scored> all;
  for (const Clue& clue : clues) {
    all.push_back(score_clue(clue, setting));
    if (is_noise && is_noise(clue.message.headline())) {
      all.back().score -= Candidate::noise_penalty;
      all.back().is_noise = true;
      all.back().is_suspect = false;
    }
  }
  std::ranges::stable_sort(all, {}, [](const Scored& scored) { return scored.clue->line; });
  prefer_cascade_start(all);

  std::vector<const Scored*> order;
  order.reserve(all.size());
  for (const Scored& scored : all) order.push_back(&scored);
  std::ranges::stable_sort(order, std::greater{}, &Scored::score);
  order.resize(std::min(order.size(), max_candidates));

  Ranking ranking{.failures = failures_beside(*order.front()->clue, all)};
  for (const Scored* scored : order) {
    const int score = scored->score + (scored->is_noise ? Candidate::noise_penalty : 0);
    ranking.candidates.push_back({failure_from(*scored->clue), score, scored->is_noise,
                                  std::string(scored->clue->rule), scored->reason});
  }
  return ranking;
}

bool clues_show_failure(std::span<const Clue> clues, const Tally& tally) {
  constexpr std::uint64_t last_words = 1;
  constexpr std::uint64_t closing_lines = 30;
  const std::uint64_t end = survey(clues).end;
  return std::ranges::any_of(clues, [&](const Clue& clue) {
    if (clue.survived || clue.step->is_cleanup) return false;
    const std::uint64_t distance = end - std::min(end, clue.position);
    // After tests that passed, an error line may be mere shutdown noise.
    const bool has_passed = tally.any_passed && clue.rule != "traceback";
    if (clue.strength == Strength::status) return distance <= closing_lines;
    return clue.strength == Strength::fatal ||
           (clue.strength == Strength::error && distance <= last_words && !has_passed);
  });
}

}  // namespace faultline
