// What verdicts are made from.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/job_results.h"
#include "model/policy.h"
#include "store/connection.h"
#include "store/runs.h"

namespace faultline {

/// A place in trunk order.
struct TrunkPosition {
  Time time;
  RowId commit = INT64_MAX;
};

/// The runs of the job at the commit of `run`, or only that run if it names none.
JobResults load_job_results(Connection& database, const RunHeading& run);
/// Only the runs on trunk.
JobResults load_trunk_results(Connection& database, RowId job, RowId commit, const Policy& policy);

std::optional<TrunkPosition> find_commit(Connection& database, RowId job, std::string_view sha);
/// The commits up to `last` at which the job ran on trunk, latest first.
std::vector<RowId> trunk_commits(Connection& database, RowId job, TrunkPosition last,
                                 std::int64_t limit, const Policy& policy);
/// One of the job's runs on trunk, other than `run` and those at its commit if it is on trunk.
std::optional<RowId> other_trunk_run(Connection& database, const RunHeading& run,
                                     const Policy& policy);

/// The last attempt of each job at its latest commit on trunk, among the runs that pass the filter.
/// A job that has not run in the week before the newest commit is taken to be retired.
std::vector<RowId> latest_trunk_runs(Connection& database, RowId project, const RunFilter& filter,
                                     const Policy& policy);
/// The clusters of the failures that failed the run, with how many each has there.
std::vector<std::pair<std::uint64_t, std::uint64_t>> load_breakages(Connection& database,
                                                                    RowId run);

/// When the cluster was last seen on trunk in a run stored before `run`. The search ends at any
/// time from `recent` on.
std::optional<Time> earlier_trunk_sighting(Connection& database, RowId cluster, RowId run,
                                           Time recent, const Policy& policy);

/// The tests of a run's failures, by ordinal.
std::vector<TestId> load_failed_tests(Connection& database, RowId run);
/// Whether the run has a failure, or shares its job and commit with one that does.
bool may_hold_flake(Connection& database, RowId run);

/// Replaces those of these runs.
void save_flakes(Connection& database, const JobResults& job, std::span<const Flake> flakes);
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
