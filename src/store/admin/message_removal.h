// Removes messages that no run has any more. Clusters, decisions and quarantines each point to an
// example message, so a removed message needs a successor: another message, which takes over those
// references and its daily counts.
#pragma once

#include <optional>

#include "store/db/connection.h"

namespace faultline {

bool is_message_in_a_run(Connection& database, RowId message);

/// Removes the message, unless it is the last one with its signature.
void expire_message(Connection& database, RowId message);

/// Removes the message, and also its signature and its cluster if it was their last. Returns the
/// cluster if that remains; the caller must then call `refresh_cluster`.
std::optional<RowId> erase_message(Connection& database, RowId message);

/// Removes the project's messages that belong to no run because their logs were parsed again.
/// Returns true if any cluster may have changed.
bool remove_orphans(Connection& database, RowId project);

}  // namespace faultline
