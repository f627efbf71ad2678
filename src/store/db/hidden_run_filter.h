// Keeps readers from seeing the runs that are half stored or half removed, so that no query needs
// a condition for them.
#pragma once

#include "store/db/connection.h"

namespace faultline {

bool has_hidden_runs(Connection& database);

/// Makes a read-only connection see the database without its hidden runs. It does so with temporary
/// views that have the names of the tables. Every table with a `run_id` column gets one, so a new
/// table needs nothing here. Messages and signatures are not filtered: decisions point to them.
void filter_out_hidden_runs(Connection& reader);

}  // namespace faultline
