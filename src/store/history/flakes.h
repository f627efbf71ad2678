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

/// Whether the run has a failure, or shares its job's name and its commit with one that does.
bool may_hold_flake(Connection& database, RowId run);
/// Replaces those of these runs.
void save_flakes(Connection& database, std::span<const JobRun> runs, std::span<const Flake> flakes);
/// The latest flake from `since` to `until` that `accept` takes.
std::optional<Flake> find_flake(Connection& database, Symptom symptom, Time since, Time until,
                                const std::function<bool(const Flake&)>& accept);

struct RecentFlake {
  RowId run;
  std::string test;
  std::uint64_t cluster;
  std::string title;
  Time at;
};

/// Those of tests, oldest first.
std::vector<RecentFlake> recent_flakes(Connection& database, const std::string& project,
                                       Time since);

}  // namespace faultline
