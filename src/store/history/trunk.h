// What is broken on trunk, and since when.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/policy.h"
#include "store/db/connection.h"
#include "store/runs/runs.h"

namespace faultline {

/// Policy::is_trunk for runs `r`. Its parameter is `trunk_list`.
constexpr std::string_view on_trunk =
    "r.pr IS NULL AND instr(?1, char(10) || r.branch || char(10))";

inline std::string trunk_list(const Policy& policy) {
  return "\n" + joined(policy.trunk, "\n") + "\n";
}

/// The runs of each job at its latest commit on trunk, among those that pass the filter.
/// A job that has not run in the week before the newest commit is taken to be retired.
std::vector<RowId> latest_trunk_runs(Connection& database, RowId project, const RunFilter& filter,
                                     const Policy& policy);

/// The clusters of the failures that failed the run, with how many each has there.
std::vector<std::pair<std::uint64_t, std::uint64_t>> load_breakages(Connection& database,
                                                                    RowId run);

/// Up to three trunk runs at other commits that failed with the cluster within the flake window
/// before `run`, newest first.
std::vector<RowId> recent_trunk_runs_with(Connection& database, std::uint64_t cluster,
                                          const RunHeading& run, const Policy& policy);

/// When the cluster was last seen on trunk in a run stored before `run`. The search ends at any
/// time from `recent` on.
std::optional<Time> earlier_trunk_sighting(Connection& database, RowId cluster, RowId run,
                                           Time recent, const Policy& policy);

}  // namespace faultline
