// The dashboard's first page: what is broken on trunk, what is new and what is largest.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/clusters/reach.h"

namespace faultline {

struct ClusterWithReach {
  StoredCluster cluster;
  Reach reach;
};

/// A cluster that is broken on trunk. The tests, jobs and last sighting in its reach are those of
/// the failures that still stand, while its failures and days are of all runs that match the
/// filter.
struct BrokenCluster : ClusterWithReach {
  std::uint64_t standing_failures = 0;
  /// The latest run with such a failure, and its commit.
  RowId run = 0;
  std::string commit;
  /// False if every shard that has the cluster has run since, without a result for its tests.
  bool is_in_latest_run = false;
};

struct BrokenProblem {
  Problem problem;
  std::vector<BrokenCluster> first_clusters;
};

struct TrunkOverview {
  /// These four are the sums of those in each project's TrunkState.
  std::size_t runs = 0;
  std::size_t runs_failed = 0;
  std::size_t runs_unfinished = 0;
  std::size_t runs_behind = 0;
  /// The number of standing failures that are in no cluster, because the log gives no message.
  std::size_t unclustered_failures = 0;
  /// Both are ordered by their standing failures, the most first.
  std::vector<BrokenCluster> clusters;
  std::vector<BrokenProblem> problems;
};

/// Reads the overview's lists for the runs that match a filter. It must not outlive the connection.
class Overview {
 public:
  enum class Counting : std::uint8_t {
    /// Reads a bounded number of failures, and marks the counts that are lower bounds.
    bounded,
    exact,
  };

  /// Says by the ids of its clusters whether to list a problem, or a cluster on its own. An empty
  /// one lists them all.
  using Selection = std::function<bool(std::span<const std::uint64_t>)>;

  Overview(Connection& database, RunFilter filter, Counting counting, Selection selects = {});

  /// Returns up to `limit` clusters and problems. If the filter names a branch, that is trunk.
  TrunkOverview trunk(Policy policy, std::size_t limit);
  /// Returns the clusters that were first seen since the filter's `since`, or by default in the
  /// week before the newest run, newest first.
  Page<ClusterWithReach> recent(const PageRequest& request);
  /// Returns the clusters with the most failures. A bounded count has only a first page.
  Page<ClusterWithReach> largest(const PageRequest& request);
  /// Whether `largest` ranks by only the latest of the runs that match.
  bool ranks_a_sample();

 private:
  bool uses_latest_runs() const;
  ClusterTest cluster_test() const;
  const LatestReaches& latest_reaches();
  Reach reach_in_latest_runs(const StoredCluster& cluster);
  Reach reach_of(const StoredCluster& cluster);
  Page<ClusterWithReach> with_reaches(const Page<StoredCluster>& clusters);

  Connection& database_;
  RunFilter filter_;
  Counting counting_;
  Selection selects_;
  /// Absent until it is first needed.
  std::optional<LatestReaches> latest_reaches_;
};

}  // namespace faultline
