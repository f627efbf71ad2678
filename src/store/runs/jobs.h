// Jobs, and the known noise of each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "model/run_fields.h"
#include "store/db/connection.h"

namespace faultline {

/// Returns the job with this key in the project and on the platform of `fields`. Runs that name no
/// job share the empty key but may have nothing in common, so that key finds nothing.
std::optional<RowId> find_job(Connection& database, const RunFields& fields, std::string_view key);
/// Returns the project's jobs, except those with the empty key.
std::vector<RowId> list_jobs(Connection& database, RowId project);
bool has_job(Connection& database, RowId job);
/// Removes the job, with its known noise and its trends, unless it has a run.
void remove_job_if_unused(Connection& database, RowId job);

bool has_run_on_trunk(Connection& database, RowId job, const Policy& policy);
/// Returns the job's latest passing runs, newest first. Once the job has run on trunk, only runs on
/// trunk are returned. Untrusted runs never are.
std::vector<RowId> recent_passing_runs(Connection& database, RowId job, std::size_t limit,
                                       const Policy& policy);

/// Returns the job's failed runs that have an error outside any test, in order of id, starting
/// after the run `after`.
std::vector<RowId> runs_with_other_errors(Connection& database, RowId job, RowId after,
                                          std::size_t limit);

/// Returns the job's serialised known noise, or nothing unless it was learnt with the present
/// signature version and `newest_run` was the newest run that it was learnt from.
std::optional<std::string> load_noise(Connection& database, RowId job, RowId newest_run);
void save_noise(Connection& database, RowId job, RowId newest_run, std::string_view sketches);

}  // namespace faultline
