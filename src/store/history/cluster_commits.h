// The trunk commits at which a cluster failed, and the commits between them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/db/connection.h"
#include "store/runs/commits.h"

namespace faultline {

/// A trunk commit at which a cluster failed.
struct FailedCommit {
  /// One of the cluster's failures in a job.
  struct Example {
    /// 0 for a failure outside any test.
    RowId test = 0;
    /// The name of the log that has it.
    std::string file;
  };

  TrunkPosition position;
  std::string sha;
  /// The jobs that have the cluster at this commit.
  std::map<RowId, Example> jobs;
  /// Whether every one of the failures also passed at this commit.
  bool is_flake = true;
};

/// Returns every stored trunk commit that has the cluster, newest first in trunk's order.
std::vector<FailedCommit> load_failed_commits(Connection& database, RowId cluster,
                                              const Policy& policy);

/// Returns the newest commit whose first run has been removed although a later run of it remains.
/// The commits next to it may be gone altogether. `commit` is any commit of the project.
std::optional<TrunkPosition> latest_partly_pruned_commit(Connection& database, RowId commit);

/// Counts the commits between two of one project at which any job ran on trunk.
std::uint64_t count_trunk_commits_between(Connection& database, TrunkPosition after,
                                          TrunkPosition before, const Policy& policy);

TrunkPosition position_of_commit(Connection& database, RowId commit);
std::uint64_t public_id_of_cluster(Connection& database, RowId cluster);

/// Whether `one` comes before `other` on trunk.
inline bool is_earlier(TrunkPosition one, TrunkPosition other) {
  return one.time != other.time ? one.time < other.time : one.commit < other.commit;
}

}  // namespace faultline
