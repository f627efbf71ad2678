// Removes messages that no run has any more. Clusters, decisions and quarantines each point to an
// example message, so a removed message needs a successor: another message, which takes over those
// references and its daily counts.
#pragma once

#include <cstdint>

#include "store/db/connection.h"
#include "store/db/steps.h"

namespace faultline {

enum class MessageRemoval : std::uint8_t {
  /// The last message of each signature stays.
  expire,
  /// A signature goes with its last message, and a cluster with its last signature.
  erase,
};

/// Empties the table messages_to_check, and removes each message in it that no run has.
void remove_checked_messages(Steps& steps, MessageRemoval removal);

/// Removes the project's messages that belong to no run because their logs were parsed again.
/// Returns true if any cluster may have changed.
bool remove_orphans(Connection& database, RowId project);

}  // namespace faultline
