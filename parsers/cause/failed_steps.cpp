#include "parsers/cause/failed_steps.h"

#include <algorithm>

namespace faultline {
namespace {

std::set<const Span*> find_bystanders(std::span<const Clue* const> clues) {
  std::set<const Span*> failed;
  std::set<const Span*> stopped;
  std::set<const Span*> met_outage;
  for (const Clue* clue : clues) {
    const Span& step = clue->span->step();
    if (!has_failed(step) || step.is_cleanup || clue->is_only_a_guess) continue;
    failed.insert(&step);
    if (clue->is_cancellation || step.outcome != Outcome::failed) stopped.insert(&step);
    if (clue->kind == Kind::infrastructure && !clue->survived) met_outage.insert(&step);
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

std::uint64_t length_of(const Span& step) { return step.end.lines - step.start.lines; }

}  // namespace

bool has_failed(const Span& step) {
  return (step.outcome == Outcome::failed || step.ending.cut_short) &&
         step.passed_around() == nullptr;
}

FailedSteps find_failed_steps(std::span<const Clue* const> clues) {
  FailedSteps steps{.bystanders = find_bystanders(clues)};
  for (const Clue* clue : clues) {
    const Span& step = clue->span->step();
    if (step.is_cleanup || clue->is_only_a_guess) continue;
    const Position step_end = step.outcome != Outcome::unknown ? step.end : Position{};
    steps.end = std::ranges::max({steps.end, clue->position, step_end}, {}, &Position::lines);
    if (!has_failed(step) || steps.bystanders.contains(&step)) continue;
    const Span* const main = steps.main_failure;
    if (main == nullptr || step.is_within(*main) ||
        (!main->is_within(step) && length_of(step) > 2 * length_of(*main))) {
      steps.main_failure = &step;
    }
  }
  return steps;
}

}  // namespace faultline
