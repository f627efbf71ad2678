// Finds where on trunk a cluster most recently began to fail.
//
// A commit is bad if any test of any job has the cluster there. Commits are taken in trunk's order,
// so running an old one again changes nothing. The search starts at the newest bad commit and goes
// back from one bad commit to the next, until the cluster is shown to have gone away between two.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "model/policy.h"
#include "store/db/connection.h"
#include "verdict/standing.h"

namespace faultline {

/// A range of trunk commits throughout which a cluster failed.
struct Breakage {
  /// The earliest commit of the range at which a stored run has the cluster.
  std::string failing_since;
  /// Whether a job that fails at `failing_since` has an earlier result without the cluster. If not,
  /// the cluster may have begun earlier, in runs that were pruned or never made.
  bool has_known_start = false;
  /// The newest earlier commit at which such a job passed what it fails at `failing_since`. Empty
  /// if there is none.
  std::string last_good;
  /// How many trunk commits lie between `last_good` and `failing_since`. Any may be the cause.
  std::uint64_t commits_between = 0;
  /// How many commits of the range have the cluster.
  std::uint64_t bad_commits = 0;
  /// Whether the jobs that fail at the range's last commit have no later result.
  bool is_ongoing = false;
};

/// It serves one snapshot of the database, and must not outlive the connection or the policy.
class BreakageFinder {
 public:
  BreakageFinder(Connection& database, const Policy& policy)
      : database_(database), policy_(policy) {}

  /// Returns the latest breakage of the cluster with this row, or nothing if it has only flaked on
  /// trunk or never failed there.
  std::optional<Breakage> find_latest(RowId cluster);

 private:
  class Search;

  /// The reference is valid until the next call.
  const JobResults& results_at(RowId job, RowId commit);

  Connection& database_;
  const Policy& policy_;
  /// Recently loaded results by job and commit. Clusters that began together need the same ones.
  std::map<std::pair<RowId, RowId>, JobResults> cache_;
};

}  // namespace faultline
