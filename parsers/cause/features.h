// The facts about a clue that its score is made of. A score is the sum of each feature's value
// times its weight in weights.h.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "parsers/cause/clue.h"

namespace faultline {

/// A feature is 1 if it holds and else 0, except that counts are given as their doublings.
enum class Feature : std::uint8_t {
  // What the line is. Exactly one of these holds.
  status,
  tally,
  last_output,
  vague,
  error,
  fatal,

  // How much output follows it in its step, by its strength. A parallel build runs on for thousands
  // of lines after a fatal error; a program that does much after a lesser one has got over it.
  lines_after_status,
  lines_after_output,
  lines_after_vague,
  lines_after_error,
  lines_after_fatal,
  shapes_after_weak,
  shapes_after_vague,
  shapes_after_error,
  shapes_after_fatal,
  /// A download that fails is often tried again, or done without, and says nothing of it.
  lines_after_outage,

  // Which span it is in, and how that ended.
  outside_failed_step,
  survived,
  bystander_step,
  lesser_step,
  cleanup,
  after_step_failed,

  // Why it seems harmless.
  harmless_phrase,
  warning,
  aside,

  // How it relates to the other clues of its step.
  confirmed,
  counted,
  first_failed_test,
  confirmed_but_survived,
  symptom,
  symptom_of_vague,

  // How it is worded.
  has_location,
  complains,
  advises,
  few_words,
  repeated,
  capitals,
  only_stock_words,
};
constexpr std::size_t feature_count = std::size_t(Feature::only_stock_words) + 1;

/// The values of one clue's features.
struct Features {
  std::array<double, feature_count> values{};

  double& operator[](Feature feature) { return values.at(std::size_t(feature)); }
  bool has(Feature feature) const { return values.at(std::size_t(feature)) != 0; }
};

/// The features of each clue of a failed log. `clues` must be in the order of the log.
std::vector<Features> find_features(std::span<const Clue* const> clues);

}  // namespace faultline
