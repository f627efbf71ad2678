#include "service/history/cluster_history.h"

#include <algorithm>
#include <set>
#include <span>

#include "service/history/shared_traits.h"
#include "store/history/cluster_commits.h"
#include "store/history/evidence.h"

namespace faultline {
namespace {

/// The daily counts outlive pruned runs, so they may know an earlier day than any run does.
std::optional<Time> first_seen_or_counted(Connection& database, RowId cluster) {
  const std::optional<Time> stored = first_sighting(database, cluster);
  const std::vector<DailyCount> days = load_daily_counts(database, cluster);
  const bool was_pruned =
      stored && !days.empty() && days.front().day + std::chrono::days(1) <= *stored;
  return was_pruned ? days.front().day : stored;
}

/// Whether a trunk run is of a commit from before `time` that its job has since moved on from.
bool is_of_old_commit(Connection& database, const RunHeading& run, Time time,
                      const Policy& policy) {
  if (!run.commit_row) return false;
  const TrunkPosition position = position_of_commit(database, *run.commit_row);
  return position.time <= time &&
         !trunk_commits_after(database, run.job_row, position, 1, policy).empty();
}

bool has_come_back(Connection& database, std::span<const Sighting> sightings, Time resolved_at,
                   const Policy& policy) {
  std::set<RowId> runs;
  return std::ranges::any_of(sightings, [&](const Sighting& sighting) {
    if (sighting.at <= resolved_at || !runs.insert(sighting.run).second) return false;
    const RunHeading run = load_heading(database, sighting.run);
    if (policy.is_trunk(run.fields)) return !is_of_old_commit(database, run, resolved_at, policy);
    // A run that names no branch may be trunk's.
    return run.fields.branch.empty() && !run.fields.pr;
  });
}

}  // namespace

ClusterHistory trace_cluster(Connection& database, const StoredCluster& cluster,
                             std::optional<Time> resolved_at, const Policy& policy) {
  constexpr std::size_t max_sightings = 2000;
  const std::vector<Sighting> sightings = load_sightings(database, cluster.row, max_sightings);
  if (sightings.empty()) return {};
  return {.first_seen = first_seen_or_counted(database, cluster.row),
          .last_seen = sightings.front().at,
          .breakage = BreakageFinder(database, policy).find_latest(cluster.row),
          .came_back = resolved_at && has_come_back(database, sightings, *resolved_at, policy),
          .traits = find_shared_traits(database, cluster.project, sightings, policy)};
}

}  // namespace faultline
