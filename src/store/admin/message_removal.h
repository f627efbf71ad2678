// Removing a message that no run has any more. Another one inherits its daily counts, and takes its
// place as the example that clusters, decisions and quarantines point to.
#pragma once

#include <optional>

#include "store/db/connection.h"

namespace faultline {

bool is_message_in_a_run(Connection& database, RowId message);

/// Removes it, unless it is the last of its signature.
void fold_message(Connection& database, RowId message);

/// Removes it in any case, and its signature and cluster if it is their last. Returns the cluster,
/// which must then be refreshed.
std::optional<RowId> erase_message(Connection& database, RowId message);

/// Removes the project's messages that reading logs again has left in no run. True if any cluster
/// may have changed.
bool remove_orphans(Connection& database, RowId project);

}  // namespace faultline
