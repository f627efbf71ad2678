// Which commits may have caused stored failures. Nothing here bears on a verdict.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/clusters/clusters.h"
#include "suspects/bisect.h"
#include "suspects/ranking.h"
#include "verdict/gate.h"

namespace faultline {

/// What is known of the commit that last broke trunk with a cluster.
struct SuspectReport {
  /// From the last good commit to the first bad one. Absent unless both are known.
  std::optional<CommitRange> range;
  /// How many commits the range has; 0 if their diffs are not stored.
  std::size_t commit_count = 0;
  std::vector<Suspect> suspects;
  /// A sentence that says why there are no suspects. Empty if there are some.
  std::string why_none;
  /// These two are empty if there is no range.
  std::string compare_link;
  Bisection bisection;
};

/// Ranks the commits by the failures, at the first bad commit, of the cluster's whole problem.
SuspectReport find_suspects(Connection& database, const StoredCluster& cluster,
                            const Policy& policy, const BisectSetup& setup);

/// Returns the ranges whose diffs bear on a run's failures and are not stored yet: on trunk, those
/// in which its largest clusters began; elsewhere, the one from its base.
std::vector<CommitRange> find_missing_ranges(Connection& database, RowId run, const Policy& policy);

/// For each of the first groups that block a change, the changed files that the stack of its
/// first example passes through. A group with none is left out.
std::map<const Gate::Group*, std::vector<std::string>> find_changed_files(Connection& database,
                                                                          const Gate& gate);

}  // namespace faultline
