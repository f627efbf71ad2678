// What re-clustering reads from the database, and writes back.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "store/clusters/placement.h"

namespace faultline {

/// A project's clustering as of one snapshot.
struct StoredGrouping {
  /// A message, and the signature that it has.
  struct Example {
    RowId message;
    std::uint64_t signature;
  };
  struct Founded {
    RowId cluster;
    Example founder;
    std::uint64_t representative;
    std::optional<RowId> merged_into;
  };

  /// A person's merge of two examples' clusters or, with no other, split of one from its cluster.
  struct Correction {
    Example example;
    std::optional<Example> other;
  };

  /// Those that a message signed the present way has.
  std::vector<Signature> signatures;
  /// The cluster of each.
  std::vector<RowId> signature_clusters;
  /// Oldest first.
  std::vector<Founded> clusters;
  /// Oldest first.
  std::vector<Correction> corrections;
};

StoredGrouping load_grouping(Connection& database, RowId project, std::uint64_t signing);

/// Whether the clusters were made from signatures of an older version than this program's.
bool has_older_signatures(Connection& database);
/// Call once every project has been regrouped.
void mark_signatures_current(Connection& database);

struct StaleMessages {
  std::vector<RowId> ids;
  std::vector<Message> messages;
};
/// Visits the placed messages that another version, or other rules, signed.
void for_each_stale_batch(Connection& database, RowId project, std::uint64_t signing,
                          const std::function<void(const StaleMessages&)>& visit);

/// Only what changes. A group is known by its representative's hash.
struct Regrouping {
  struct Relink {
    RowId message;
    std::uint64_t signature;
  };
  struct ClusterUpdate {
    RowId cluster;
    std::uint64_t group;
    /// The older cluster that it merges into; else it is the group's own.
    std::optional<RowId> merged_into;
  };
  struct Move {
    const Signature* signature;
    std::uint64_t group;
    /// Absent if the group gets a new cluster.
    std::optional<RowId> cluster;
  };

  std::vector<Relink> relinks;
  std::vector<ClusterUpdate> updates;
  std::vector<Move> moves;

  bool empty() const { return relinks.empty() && updates.empty() && moves.empty(); }
};

/// What arrived after the snapshot keeps its place, or follows its cluster into a merge.
void apply_regrouping(Connection& database, const Project& project, const Regrouping& changes,
                      std::uint64_t signing);

}  // namespace faultline
