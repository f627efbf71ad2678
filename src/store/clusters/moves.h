// What a regrouping means to a user: which failures go from which cluster to which.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "store/clusters/recluster_status.h"
#include "store/clusters/regrouping.h"
#include "store/db/connection.h"

namespace faultline {

/// Counts the failures that a regrouping moves. Make it before the changes are applied.
class PlannedMoves {
 public:
  PlannedMoves(Connection& database, RowId project, const Regrouping& changes);

  /// Appends the moves to `moves`. Those to a new cluster name it only if it exists by now.
  void append_to(std::vector<ClusterMove>& moves, Connection& database, bool is_applied) const;

 private:
  /// A stored cluster's row; or 0 and the representative of a new cluster.
  using Destination = std::pair<RowId, std::uint64_t>;

  RowId project_;
  /// By the row of the cluster that the failures leave, and where they go.
  std::map<std::pair<RowId, Destination>, std::uint64_t> failures_;
};

/// A cluster that a move names, as it is now.
struct MovedCluster {
  std::string title;
  /// Whether it has become part of another.
  bool is_merged = false;
};
/// Returns nothing if no cluster has the public id, as when its runs have been deleted.
std::optional<MovedCluster> find_moved_cluster(Connection& database, std::uint64_t id);

}  // namespace faultline
