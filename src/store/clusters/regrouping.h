// Regrouping is the step of the nightly job that clusters all of a project's signatures anew. This
// file loads its input and writes its changes; RegroupingPlan computes them. A parameter named
// `signing` is the `signature_digest` of the present rules.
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
  struct ClusterRow {
    RowId cluster;
    Example founder;
    std::uint64_t representative;
    std::optional<RowId> merged_into;
  };

  /// A person's merge or split. With `other`, the clusters of the two examples are merged. Without
  /// it, the signature of `example` is split from its cluster.
  struct Correction {
    Example example;
    std::optional<Example> other;
  };

  /// The signatures that at least one message was given under the present version and rules.
  std::vector<Signature> signatures;
  /// The cluster of each of `signatures`, at the same index.
  std::vector<RowId> signature_clusters;
  /// Every cluster, including merged ones, oldest first.
  std::vector<ClusterRow> clusters;
  /// The merges and splits that are in force, oldest first.
  std::vector<Correction> corrections;
};

StoredGrouping load_grouping(Connection& database, RowId project, std::uint64_t signing);

/// Whether the clusters were made from signatures of an older version than this program's.
bool has_older_signatures(Connection& database);
/// Call once every project has been regrouped.
void mark_signatures_current(Connection& database);

/// Messages that need new signatures. The two vectors are parallel.
struct StaleMessages {
  std::vector<RowId> ids;
  std::vector<Message> messages;
};
/// Visits, in batches, the messages whose signatures were made by another version or other rules.
void for_each_stale_batch(Connection& database, RowId project, std::uint64_t signing,
                          const std::function<void(const StaleMessages&)>& visit);

/// The changes that turn the stored clustering into the new one. A new cluster has no row yet, so
/// clusters are named by the hash of their representative signature.
struct Regrouping {
  /// Gives a message the signature that it has under the present rules.
  struct Relink {
    RowId message;
    std::uint64_t signature;
  };
  /// Changes a stored cluster's representative, or the cluster that it is merged into.
  struct ClusterUpdate {
    RowId cluster;
    std::uint64_t representative;
    /// The older cluster that this one merges into. Absent if it stands on its own.
    std::optional<RowId> merged_into;
  };
  /// Puts a signature into a cluster, and inserts the signature if it is new.
  struct Move {
    /// Not owned; it points into the RegroupingPlan.
    const Signature* signature;
    std::uint64_t representative;
    /// Absent if a new cluster must be made for `representative`.
    std::optional<RowId> cluster;
  };

  std::vector<Relink> relinks;
  std::vector<ClusterUpdate> updates;
  std::vector<Move> moves;

  bool empty() const { return relinks.empty() && updates.empty() && moves.empty(); }
};

/// Writes the changes. A signature that arrived after they were computed stays in its cluster, or
/// follows that cluster into a merge.
void apply_regrouping(Connection& database, const Project& project, const Regrouping& changes,
                      std::uint64_t signing);

}  // namespace faultline
