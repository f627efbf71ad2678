#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/quarantine.h"
#include "store/db/connection.h"

namespace faultline {

/// Reads an author and a time that are null together.
std::optional<Stamp> read_optional_stamp(Rows& row);

RowId insert_quarantine(Connection& database, const Quarantine& quarantine);
/// Throws Error if it is already released.
void release_quarantine(Connection& database, RowId id, const Stamp& stamp);

/// Throws Error if there is none.
Quarantine load_quarantine(Connection& database, RowId id);
/// Oldest first: those active at that time, or all. An empty project means all of them.
std::vector<Quarantine> list_quarantines(Connection& database, const std::string& project,
                                         std::optional<Time> active_at);

}  // namespace faultline
