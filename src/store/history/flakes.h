// Failures that also passed, in the same job at the same commit.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/job_run.h"
#include "store/db/connection.h"

namespace faultline {

/// Whether the run, or another with the same job name and commit, has a failure. If not, there is
/// no need to look for flakes.
bool may_hold_flake(Connection& database, RowId run);
/// Replaces the stored flakes of `runs` with `flakes`.
void save_flakes(Connection& database, std::span<const JobRun> runs, std::span<const Flake> flakes);
/// Returns the latest flake with this symptom, from `since` to `until`, for which `accept` is true.
std::optional<Flake> find_flake(Connection& database, Symptom symptom, Time since, Time until,
                                const std::function<bool(const Flake&)>& accept);

/// A test's flake, with the public id and the title of its cluster.
struct RecentFlake {
  RowId run;
  std::string test;
  std::uint64_t cluster;
  std::string title;
  Time at;
};

/// Returns the project's flakes from `since` on, oldest first. Flakes outside tests are left out.
std::vector<RecentFlake> recent_flakes(Connection& database, const std::string& project,
                                       Time since);

}  // namespace faultline
