#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/quarantine.h"
#include "store/db/connection.h"

namespace faultline {

/// Reads two columns, an author and a time. Returns nothing if they are NULL.
std::optional<Stamp> read_optional_stamp(Rows& row);

/// Throws Error if the quarantine names a cluster that is unknown or in another project.
RowId insert_quarantine(Connection& database, const Quarantine& quarantine);
/// Throws Error if the quarantine is already released.
void release_quarantine(Connection& database, RowId id, const Stamp& stamp);

/// Throws Error if there is no such quarantine.
Quarantine load_quarantine(Connection& database, RowId id);
/// Returns quarantines, oldest first. With `active_at`, leaves out those that are released or will
/// have expired by then. An empty `project` means every project.
std::vector<Quarantine> list_quarantines(Connection& database, const std::string& project,
                                         std::optional<Time> active_at);

}  // namespace faultline
