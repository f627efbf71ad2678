// Ranks the commits of a range by how much what they changed overlaps with a problem's failures.
//
// Each kind of overlap has a weight. An overlap counts for more if more of the failures have it,
// and is divided among the commits that share it, since one that all commits have tells nothing. A
// commit's score is the sum of its best overlap of each kind. No verdict depends on any of this.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/commit_diff.h"
#include "suspects/traced_failure.h"

namespace faultline {

struct Suspect {
  std::string commit;
  std::string author;
  std::string subject;
  double score = 0;
  /// A sentence for each overlap, strongest first. Never empty.
  std::vector<std::string> evidence;
};

/// Returns the few commits that stand out, likeliest first; or none, if all overlaps are weak.
/// `range` is newest first, and the failures happened at its first commit.
std::vector<Suspect> rank_suspects(std::span<const CommitDiff> range,
                                   std::span<const TracedFailure> failures);

}  // namespace faultline
