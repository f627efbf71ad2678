#include "parsers/cause/features.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

#include "base/arithmetic.h"
#include "base/text.h"
#include "parsers/cause/failed_steps.h"
#include "parsers/cause/wording.h"

namespace faultline {
namespace {

/// The features that stand for one Strength, and how many lines make a first doubling of distance.
struct StrengthFeatures {
  Feature own;
  Feature lines_after;
  Feature shapes_after;
  double lines_per_unit;
};
constexpr std::array<StrengthFeatures, 5> by_strength{{
    {Feature::status, Feature::lines_after_status, Feature::shapes_after_weak, 8},
    {Feature::last_output, Feature::lines_after_output, Feature::shapes_after_weak, 1},
    {Feature::vague, Feature::lines_after_vague, Feature::shapes_after_vague, 4},
    {Feature::error, Feature::lines_after_error, Feature::shapes_after_error, 8},
    {Feature::fatal, Feature::lines_after_fatal, Feature::shapes_after_fatal, 16},
}};

double flag(bool holds) { return holds ? 1 : 0; }

std::uint64_t distance(std::uint64_t from, std::uint64_t to) { return remainder_of(to, from); }

double doublings(std::uint64_t count, double unit) {
  return std::log2(1 + static_cast<double>(count) / unit);
}

/// Whether the line is an error that nothing has been seen to get over.
bool is_live_error(const Clue& clue) {
  return clue.strength >= Strength::vague && !clue.survived && clue.harmless == Harmless::no;
}

void add_span_features(const Clue& clue, const FailedSteps& steps, Features& features) {
  const Span& step = clue.span->step();
  const bool in_failed_step = has_failed(step);
  const bool is_outside = steps.main_failure != nullptr && !in_failed_step;
  const bool is_bystander = steps.bystanders.contains(&step);
  features[Feature::outside_failed_step] = flag(is_outside);
  features[Feature::survived] =
      flag(!is_outside && clue.survived && step.outcome != Outcome::passed);
  features[Feature::bystander_step] = flag(is_bystander);
  features[Feature::lesser_step] =
      flag(!is_bystander && in_failed_step && steps.main_failure != nullptr &&
           &step != steps.main_failure);
  features[Feature::cleanup] = flag(step.is_cleanup);
  features[Feature::after_step_failed] = flag(in_failed_step && clue.line > step.end_line);
}

/// `end` is where the distance after the clue is measured to.
void add_strength_features(const Clue& clue, Position end, Features& features) {
  const StrengthFeatures& own = by_strength.at(std::size_t(clue.strength));
  features[clue.is_tally() ? Feature::tally : own.own] = 1;
  features[own.lines_after] =
      doublings(distance(clue.position.lines, end.lines), own.lines_per_unit);
  features[own.shapes_after] =
      doublings(distance(clue.position.shapes, end.shapes), own.lines_per_unit);
  if (clue.kind == Kind::infrastructure) {
    // Blaming an outage excuses the job, so every line after one counts, like the others or not.
    features[own.shapes_after] = features[own.lines_after];
    features[Feature::lines_after_outage] = features[own.lines_after];
  }
}

void add_wording_features(const Clue& clue, Features& features) {
  features[Feature::harmless_phrase] = flag(clue.harmless == Harmless::phrase);
  features[Feature::warning] = flag(clue.harmless == Harmless::warning && !clue.is_only_a_guess);
  features[Feature::aside] = flag(clue.is_only_a_guess && clue.harmless != Harmless::phrase);
  if (clue.strength == Strength::fatal || clue.strength == Strength::status) return;
  features[Feature::has_location] = flag(!clue.message.location.empty());
  // An exit code that means a signal is a stock line too, but says how the program died.
  if (clue.strength >= Strength::vague && clue.kind == Kind::other) {
    features[Feature::only_stock_words] =
        flag(has_only_stock_words(clue.message.gist_or_headline()));
  }
  // A rule that knows the error has said more of it than its wording can.
  if (clue.strength == Strength::error || clue.is_tally()) return;
  const std::string_view headline = clue.message.headline();
  features[Feature::few_words] = flag(has_few_words(clue.message.text));
  features[Feature::capitals] = flag(says_error_in_capitals(headline));
  if (clue.origin == Clue::Origin::last_output) {
    features[Feature::complains] =
        flag(sounds_like_failed_check(headline) || sounds_like_complaint(headline));
  } else {
    features[Feature::advises] = flag(sounds_like_advice(headline));
  }
}

/// The headline without its digits, which a line keeps when it is printed again and again.
std::string shape_of(const Clue& clue) {
  std::string shape(clue.message.headline());
  std::erase_if(shape, is_digit);
  return shape;
}

void mark_repeats(std::span<const Clue* const> clues, std::span<Features> features) {
  std::unordered_map<std::string, std::uint64_t> counts;
  const auto may_repeat = [](const Clue& clue) {
    return clue.strength == Strength::vague && clue.kind != Kind::test;
  };
  for (const Clue* clue : clues) {
    if (may_repeat(*clue)) ++counts[shape_of(*clue)];
  }
  for (std::size_t i = 0; i < clues.size(); ++i) {
    if (may_repeat(*clues[i])) {
      features[i][Feature::repeated] = doublings(counts[shape_of(*clues[i])] - 1, 1);
    }
  }
}

bool reports_failed_command(const Clue& clue) {
  return clue.strength >= Strength::vague && clue.strength != Strength::fatal &&
         sounds_like_failed_command(clue.message.headline());
}

/// Marks the symptoms that have an error a little above them in their step. A wrapper's report
/// gives way to a fatal error however far above it is.
void mark_symptoms(std::span<const Clue* const> clues, std::span<Features> features) {
  constexpr std::uint64_t max_shapes_between = 12;
  std::map<Strength, const Clue*> latest;
  for (std::size_t i = 0; i < clues.size(); ++i) {
    const Clue& clue = *clues[i];
    const bool is_wrapper = reports_failed_command(clue);
    if (!clue.is_symptom && !is_wrapper) {
      // Nothing gives way to an outage, since that could excuse a real error.
      if (is_live_error(clue) && clue.kind != Kind::infrastructure) latest[clue.strength] = &clue;
      continue;
    }
    const auto follows = [&](Strength strength) {
      const Clue* const above = latest[strength];
      return above != nullptr && &above->span->step() == &clue.span->step() &&
             ((is_wrapper && strength == Strength::fatal) ||
              distance(above->position.shapes, clue.position.shapes) <= max_shapes_between);
    };
    if (follows(Strength::fatal) || follows(Strength::error)) {
      features[i][Feature::symptom] = 1;
    } else if (follows(Strength::vague)) {
      features[i][Feature::symptom_of_vague] = 1;
    }
  }
}

/// What follows a clue in its step. Each member is null if there is no such line.
struct Following {
  /// The nearest line on which a tool gives up or counts its failures.
  const Clue* giving_up = nullptr;
  const Clue* last_tally = nullptr;
  /// The features of the nearest line that reports a failed test.
  Features* failed_test = nullptr;
};

/// `end`, less the output between a failed test and the tally that counts it.
Position without_output_between(Position end, Position test, Position tally) {
  return {distance(distance(test.lines, tally.lines), end.lines),
          distance(distance(test.shapes, tally.shapes), end.shapes)};
}

/// Marks the clues that a later line bears out, and adds every clue's distance from the end. A
/// tally points back to the failed tests that it counts, so they are as near the end as it is.
void mark_confirmed(std::span<const Clue* const> clues, const FailedSteps& steps,
                    std::span<Features> features) {
  constexpr std::uint64_t max_lines_to_giving_up = 1;
  std::map<const Span*, Following> by_step;
  for (const std::size_t i : std::views::reverse(std::views::iota(std::size_t{0}, clues.size()))) {
    const Clue& clue = *clues[i];
    const Span& step = clue.span->step();
    Following& following = by_step[&step];
    Position end = has_failed(step) ? step.end : steps.end;
    if (clue.kind == Kind::test && is_live_error(clue)) {
      Features* const later_test = std::exchange(following.failed_test, &features[i]);
      if (later_test != nullptr) (*later_test)[Feature::first_failed_test] = 0;
      features[i][Feature::first_failed_test] = 1;
      if (following.last_tally != nullptr) {
        features[i][Feature::counted] = 1;
        end = without_output_between(end, clue.position, following.last_tally->position);
      }
    }
    add_strength_features(clue, end, features[i]);

    if (clue.is_tally() && following.last_tally == nullptr) following.last_tally = &clue;
    if (clue.is_tally() || (clue.strength == Strength::status && !clue.is_verdict)) {
      following.giving_up = &clue;
    } else if (following.giving_up != nullptr) {
      const std::uint64_t lines =
          distance(clue.position.lines, following.giving_up->position.lines);
      const bool has_survived = features[i].has(Feature::survived);
      features[i][has_survived ? Feature::confirmed_but_survived : Feature::confirmed] =
          flag(lines <= max_lines_to_giving_up);
    }
  }
}

}  // namespace

std::vector<Features> find_features(std::span<const Clue* const> clues) {
  const FailedSteps steps = find_failed_steps(clues);
  std::vector<Features> features(clues.size());
  for (std::size_t i = 0; i < clues.size(); ++i) {
    add_span_features(*clues[i], steps, features[i]);
    add_wording_features(*clues[i], features[i]);
  }
  mark_confirmed(clues, steps, features);
  mark_symptoms(clues, features);
  mark_repeats(clues, features);
  return features;
}

}  // namespace faultline
