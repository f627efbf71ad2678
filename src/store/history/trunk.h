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

/// Policy::is_trunk as an SQL condition on the runs `r`. Bind the result of `trunk_list` to ?1.
constexpr std::string_view on_trunk =
    "r.pr IS NULL AND instr(?1, char(10) || r.branch || char(10))";

/// Returns the names of the trunk branches, with a newline before and after each.
inline std::string trunk_list(const Policy& policy) {
  return "\n" + joined(policy.trunk, "\n") + "\n";
}

/// Returns up to three failed trunk runs that have the cluster, newest first. They are at other
/// commits than `run`, and within the policy's flake window before it.
std::vector<RowId> recent_trunk_runs_with(Connection& database, std::uint64_t cluster,
                                          const RunHeading& run, const Policy& policy);

/// Returns when the cluster was last in a failed trunk run that was stored before `run`, or nothing
/// if it never was. The search stops at the first time that is not before `recent`, so such a
/// result may not be the latest.
std::optional<Time> earlier_trunk_sighting(Connection& database, RowId cluster, RowId run,
                                           Time recent, const Policy& policy);

}  // namespace faultline
