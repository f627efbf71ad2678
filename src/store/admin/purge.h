#pragma once

#include <set>

#include "store/db/steps.h"

namespace faultline {

/// Deletes every hidden run, and whatever only those runs needed. A run that is hidden because it
/// was being stored is taken to be abandoned. What remains to be done is always in the database, so
/// after a kill another call goes on from there. Returns the projects that may have lost clusters.
std::set<RowId> purge_hidden_runs(Steps& steps);

/// Whether `purge_hidden_runs` has anything to do.
bool has_unfinished_work(Connection& database);

/// Moves the free pages to the end of the file and cuts them off.
void release_free_pages(Steps& steps);

}  // namespace faultline
