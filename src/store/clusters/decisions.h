// People's decisions about clusters. Each is stored against an example message rather than a
// cluster, so that it survives re-clustering.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/quarantine.h"
#include "store/clusters/clusters.h"
#include "store/db/page.h"

namespace faultline {

struct Decision {
  enum class Action : std::uint8_t { title, note, link, resolve, merge, split, assign };

  RowId id = 0;
  Action action = Action::note;
  /// The text of a title, note or link; for a merge, the other cluster's id; for a split, the id of
  /// the signature that leaves; for `assign`, an owner's name. It may be empty only for `resolve`.
  std::string value;
  /// The public id of the cluster that the decision's example message is in now.
  std::uint64_t cluster = 0;
  std::string project;
  Stamp made;
  /// Absent while the decision is in force.
  std::optional<Stamp> undone;
  /// The public id of the cluster that holds the other side of a merge or split now; otherwise 0.
  std::uint64_t other_cluster = 0;
  /// Whether it does not count because its cluster was merged with one whose decisions do.
  bool is_overridden = false;

  /// Whether the decision changes which signatures share a cluster.
  bool regroups() const { return action == Action::merge || action == Action::split; }
};

std::string_view name_of(Decision::Action action);
/// Throws Error if no action has this name.
Decision::Action action_named(std::string_view name);

/// Throws Error if the decision's value does not suit its action.
RowId insert_decision(Connection& database, const Decision& decision);
/// Throws Error if the decision is already undone.
void undo_decision(Connection& database, RowId id, const Stamp& stamp);

/// Throws Error if there is no such decision.
Decision load_decision(Connection& database, RowId id);
/// Returns decisions, including undone ones, newest first. An empty `project` means every project,
/// and a `cluster` of 0 every cluster. A merge or split is listed for the clusters on both sides.
Page<Decision> list_decisions(Connection& database, const std::string& project,
                              std::uint64_t cluster, const PageRequest& request);

/// The latest decision of each kind that is in force for a cluster. A field is empty if there is
/// none.
struct ClusterNotes {
  std::string title;
  std::string note;
  std::string link;
  std::optional<Time> resolved_at;
  std::optional<Decision> assignment;
};
/// Returns the notes of every cluster that has a decision in force, by its public id.
std::map<std::uint64_t, ClusterNotes> load_cluster_notes(Connection& database);

}  // namespace faultline
