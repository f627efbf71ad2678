// People's decisions about clusters.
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
  enum class Action : std::uint8_t { title, note, link, resolve, merge, split };

  RowId id = 0;
  Action action = Action::note;
  /// The text; for a merge the other cluster's id; for a split the signature that leaves.
  std::string value;
  /// Where its example message is now.
  std::uint64_t cluster = 0;
  std::string project;
  Stamp made;
  std::optional<Stamp> undone;

  bool regroups() const { return action == Action::merge || action == Action::split; }
};

std::string_view name_of(Decision::Action action);
/// Throws Error for any other name.
Decision::Action action_named(std::string_view name);

/// Throws Error if the value does not suit the action.
RowId insert_decision(Connection& database, const Decision& decision);
/// Throws Error if it is already undone.
void undo_decision(Connection& database, RowId id, const Stamp& stamp);

/// Throws Error if there is none.
Decision load_decision(Connection& database, RowId id);
/// Newest first, undone ones too. An empty project and a cluster of 0 mean all.
Page<Decision> list_decisions(Connection& database, const std::string& project,
                              std::uint64_t cluster, const PageRequest& request);

/// The latest decision of each sort that stands.
struct ClusterNotes {
  std::string title;
  std::string note;
  std::string link;
  std::optional<Time> resolved_at;
};
/// By cluster id.
std::map<std::uint64_t, ClusterNotes> load_cluster_notes(Connection& database);

}  // namespace faultline
