// Looking along trunk for what became of one failure.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "verdict/history.h"

namespace faultline {

struct TrunkResult {
  Standing standing;
  /// Null if trunk has no result.
  const JobResults* job = nullptr;
};

/// The result at the base or, if it has none, at the nearest earlier commit that has one.
TrunkResult find_nearest_result(Symptom symptom, History& history);

/// For a symptom that is `broken` at the base: the commit since which it passes, if it does now.
/// A commit at which the test may not have run is passed over.
std::optional<TrunkResult> find_fix(Symptom symptom, const TrunkResult& broken, History& history);

/// How often trunk, up to the base, had the symptom at one commit and passed at the next.
std::size_t count_one_commit_failures(Symptom symptom, History& history);

struct SiblingResult {
  History::Sibling sibling;
  RunId run = 0;
};
/// A sibling job in which the symptom is broken, if the run's own job does not name the test on
/// trunk. One that is known to be a shard is preferred.
std::optional<SiblingResult> find_broken_sibling(Symptom symptom, History& history);

}  // namespace faultline
