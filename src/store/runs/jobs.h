// Jobs, and the known noise of each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "model/run_fields.h"
#include "store/db/connection.h"

namespace faultline {

/// Neither gives the job that runs with no name share, since those may have nothing in common.
std::optional<RowId> find_job(Connection& database, const RunFields& fields, std::string_view key);
std::vector<RowId> list_jobs(Connection& database, RowId project);

bool has_run_on_trunk(Connection& database, RowId job, const Policy& policy);
/// Newest first. Once the job has run on trunk, only trunk's runs count. Untrusted runs never do.
std::vector<RowId> recent_passing_runs(Connection& database, RowId job, std::size_t limit,
                                       const Policy& policy);

/// The job's failed runs that have an error outside their tests, after run `after`.
std::vector<RowId> runs_with_other_errors(Connection& database, RowId job, RowId after,
                                          std::size_t limit);

/// The stored noise, if it was made by this version from runs up to `newest_run`.
std::optional<std::string> load_noise(Connection& database, RowId job, RowId newest_run);
void save_noise(Connection& database, RowId job, RowId newest_run, std::string_view sketches);

}  // namespace faultline
