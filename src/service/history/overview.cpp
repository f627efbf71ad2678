#include "service/history/overview.h"

#include <map>

#include "service/history/check_subject.h"
#include "service/history/stored_problems.h"
#include "store/clusters/placement.h"
#include "store/history/trunk.h"

namespace faultline {
namespace {

/// Caches the items of an overview, because its lists overlap and a Reach is expensive to load.
class OverviewItems {
 public:
  OverviewItems(Connection& database, const RunFilter& filter)
      : database_(database), filter_(filter) {}

  const Overview::Item& of(const StoredCluster& cluster) {
    const auto [entry, is_new] = items_.try_emplace(cluster.row);
    if (is_new) entry->second = {cluster, load_reach(database_, cluster, filter_)};
    return entry->second;
  }

 private:
  Connection& database_;
  const RunFilter& filter_;
  std::map<RowId, Overview::Item> items_;
};

/// Returns the clusters that fail trunk now, largest first. Also fills in the overview's counts of
/// trunk runs, and its problems without their clusters.
std::vector<std::uint64_t> broken_clusters(Connection& database, const RunFilter& filter,
                                           const Policy& policy, Overview& overview) {
  std::map<std::uint64_t, std::uint64_t> sizes;
  for (const Project& project : list_projects(database)) {
    if (!filter.project.empty() && filter.project != project.name) continue;
    ResultCache cache(database, policy);
    std::vector<RowId> runs;
    for (const CountedRun& counted :
         runs_that_count(cache, latest_trunk_runs(database, project.id, filter, policy))) {
      const RowId run = counted.id;
      runs.push_back(run);
      ++overview.trunk_runs;
      overview.trunk_runs_failed +=
          load_run(database, run).report.outcome == Outcome::failed ? 1 : 0;
      for (const auto& [cluster, failures] : load_breakages(database, run)) {
        sizes[cluster] += failures;
      }
    }
    for (Problem& problem : load_problems(database, runs, FailureFilter::breakages)) {
      overview.problems.emplace_back(std::move(problem), std::vector<Overview::Item>());
    }
  }
  std::vector<std::uint64_t> clusters;
  clusters.reserve(sizes.size());
  for (const auto& [cluster, size] : sizes) clusters.push_back(cluster);
  std::ranges::stable_sort(clusters, std::greater{}, [&](std::uint64_t id) { return sizes[id]; });
  return clusters;
}

std::vector<Overview::Item> recent_items(Connection& database, const RunFilter& filter,
                                         std::size_t limit, OverviewItems& items) {
  constexpr std::chrono::days week(7);
  const std::vector<RowId> newest = find_runs(database, {.project = filter.project}, 1);
  if (newest.empty()) return {};
  const Time since = std::chrono::floor<std::chrono::days>(
      filter.since.value_or(load_heading(database, newest.front()).at - week));

  std::vector<Overview::Item> recent;
  constexpr std::size_t clusters_examined_per_item = 20;
  std::size_t left_to_examine = clusters_examined_per_item * limit;
  for_each_cluster(database, filter.project, [&](const StoredCluster& cluster) {
    const std::vector<DailyCount> days = load_daily_counts(database, cluster.row);
    if (!days.empty() && days.front().day >= since && items.of(cluster).reach.failures > 0) {
      recent.push_back(items.of(cluster));
    }
    return recent.size() < limit && --left_to_examine > 0;
  });
  return recent;
}

}  // namespace

Overview make_overview(Connection& database, const RunFilter& filter, std::size_t limit,
                       Policy policy) {
  if (!filter.branch.empty()) policy.trunk = {filter.branch};
  OverviewItems items(database, filter);
  Overview overview;
  for (const std::uint64_t id : broken_clusters(database, filter, policy, overview)) {
    if (overview.broken.size() == limit) break;
    overview.broken.push_back(items.of(load_cluster(database, id)));
  }
  std::ranges::stable_sort(overview.problems, std::greater{},
                           [](const auto& each) { return each.first.failures; });
  overview.problems.resize(std::min(overview.problems.size(), limit));
  for (auto& [problem, clusters] : overview.problems) {
    constexpr std::size_t clusters_listed = 5;
    for (const std::uint64_t id : problem.clusters) {
      if (clusters.size() < clusters_listed) {
        clusters.push_back(items.of(load_cluster(database, id)));
      }
    }
  }
  overview.recent = recent_items(database, filter, limit, items);
  for (const StoredCluster& cluster : list_clusters(database, filter, {.limit = limit}).items) {
    overview.largest.push_back(items.of(cluster));
  }
  return overview;
}

}  // namespace faultline
