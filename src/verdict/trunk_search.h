// Looking along trunk for what became of one failure.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "verdict/history.h"

namespace faultline {

/// How a symptom stands at one trunk commit.
struct TrunkResult {
  Standing standing;
  /// The job's runs at that commit, which the History owns. Null if trunk has no result.
  const JobResults* job = nullptr;
};

/// The result at the base or, if it has none, at the nearest earlier commit that has one.
TrunkResult find_nearest_result(Symptom symptom, History& history);

/// For a symptom that is broken at the base, as `broken` shows: the result at the later commit
/// since which it has passed. Empty if it is not fixed. A commit at which the test may not have run
/// is passed over.
std::optional<TrunkResult> find_fix(Symptom symptom, const TrunkResult& broken, History& history);

/// How often trunk, up to the base, had the symptom at one commit and passed at the next.
std::size_t count_one_commit_failures(Symptom symptom, History& history);

/// A sibling job, and its run that has the symptom.
struct SiblingResult {
  History::Sibling sibling;
  RunId run = 0;
};
/// A sibling job in which the symptom is broken, preferring one that is known to be a shard. Empty
/// if there is none, or if the run's own job names the test on trunk.
std::optional<SiblingResult> find_broken_sibling(Symptom symptom, History& history);

}  // namespace faultline
