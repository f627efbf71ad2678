// Jobs, and the known noise of each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run_fields.h"
#include "store/connection.h"

namespace faultline {

/// Neither gives the job that runs with no name share, since those may have nothing in common.
std::optional<RowId> find_job(Connection& database, const RunFields& fields, std::string_view key);
std::vector<RowId> list_jobs(Connection& database, RowId project);

/// Newest first.
std::vector<RowId> recent_passing_runs(Connection& database, RowId job, std::size_t limit);

/// The job's failed runs whose cause is outside any test and has rivals, after run `after`.
std::vector<RowId> runs_with_candidates(Connection& database, RowId job, RowId after,
                                        std::size_t limit);

/// The stored noise, if it was made by this version from runs up to `newest_run`.
std::optional<std::string> load_noise(Connection& database, RowId job, RowId newest_run);
void save_noise(Connection& database, RowId job, RowId newest_run, std::string_view sketches);

}  // namespace faultline
