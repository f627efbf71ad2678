#include "service/history/overview.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "service/history/stored_problems.h"
#include "service/history/trunk_state.h"
#include "store/clusters/decisions.h"
#include "store/clusters/new_clusters.h"
#include "store/clusters/placement.h"
#include "store/runs/failures.h"

namespace faultline {
namespace {

/// The standing failures of one project, gathered by cluster.
class StandingFailures {
 public:
  /// A failure is left out if no latest run shows it and its cluster was resolved after it.
  StandingFailures(Connection& database, std::span<const TrunkState::Break> breaks)
      : database_(database) {
    std::map<RowId, std::map<std::int64_t, const TrunkState::Break*>> by_run;
    for (const TrunkState::Break& each : breaks) by_run[each.run].emplace(each.ordinal, &each);
    if (by_run.empty()) return;
    std::map<std::uint64_t, ClusterNotes> notes = load_cluster_notes(database);
    for (const auto& [id, by_ordinal] : by_run) {
      const RunHeading run = load_heading(database, id);
      for_each_clustered_failure(database, id, [&, &standing = by_ordinal](const auto& failure) {
        const auto found = standing.find(failure.ordinal);
        if (found == standing.end() || !failure.is_breakage) return;
        const bool is_in_latest_run = found->second->is_in_latest_run;
        if (!is_in_latest_run && notes[failure.cluster].resolved_at >= run.at) return;
        add(run, failure, is_in_latest_run);
      });
    }
  }

  /// By public id. Only the standing failures are counted in each reach, and `cluster` is unset.
  std::map<std::uint64_t, BrokenCluster>& clusters() { return clusters_; }

  std::vector<Problem> problems() const {
    const auto ids = std::views::keys(ordinals_);
    std::vector<Problem> found = load_problems(database_, std::vector(ids.begin(), ids.end()),
                                               [&](RowId run, const FailureOutline& failure) {
                                                 return ordinals_.at(run).contains(failure.ordinal);
                                               });
    // Past its limit of messages, `load_problems` leaves clusters out.
    std::set<std::uint64_t> placed;
    for (const Problem& problem : found) {
      placed.insert(problem.clusters.begin(), problem.clusters.end());
    }
    for (const auto& [id, broken] : clusters_) {
      if (placed.contains(id)) continue;
      found.push_back(
          {id, load_cluster(database_, id).cluster.title, broken.standing_failures, {id}});
    }
    return found;
  }

 private:
  void add(const RunHeading& run, const FailureOutline& failure, bool is_in_latest_run) {
    ordinals_[run.id].insert(failure.ordinal);
    BrokenCluster& broken = clusters_[failure.cluster];
    if (run.at >= broken.reach.last_seen) {
      broken.run = run.id;
      broken.commit = run.fields.commit;
    }
    broken.reach.add(run.at, failure.test, run.fields.job, /*is_inferred=*/false);
    broken.is_in_latest_run = broken.is_in_latest_run || is_in_latest_run;
    ++broken.standing_failures;
  }

  Connection& database_;
  std::map<RowId, std::set<std::int64_t>> ordinals_;  // by run
  std::map<std::uint64_t, BrokenCluster> clusters_;
};

/// Keeps the `limit` items for which `size_of` is greatest, in that order.
template <typename Item, typename Size>
void keep_largest(std::vector<Item>& items, std::size_t limit, Size size_of) {
  std::ranges::stable_sort(items, std::greater{}, size_of);
  items.resize(std::min(items.size(), limit));
}

}  // namespace

Overview::Overview(Connection& database, RunFilter filter, Counting counting, Selection selects)
    : database_(database),
      filter_(std::move(filter)),
      counting_(counting),
      selects_(std::move(selects)) {}

TrunkOverview Overview::trunk(Policy policy, std::size_t limit) {
  constexpr std::size_t clusters_per_problem = 5;
  if (!filter_.branch.empty()) policy.trunk = {filter_.branch};
  TrunkOverview trunk;
  std::map<std::uint64_t, BrokenCluster> clusters;
  for (const Project& project : list_projects(database_)) {
    if (!filter_.project.empty() && filter_.project != project.name) continue;
    const TrunkState state = load_trunk_state(database_, project.id, filter_, policy);
    trunk.runs += state.runs;
    trunk.runs_failed += state.runs_failed;
    trunk.runs_unfinished += state.runs_unfinished;
    trunk.runs_behind += state.runs_behind;
    trunk.unclustered_failures += std::ranges::count(state.breaks, 0U, &TrunkState::Break::cluster);
    StandingFailures standing(database_, state.breaks);
    for (Problem& problem : standing.problems()) {
      if (!selects_ || selects_(problem.clusters)) {
        trunk.problems.push_back({std::move(problem)});
        continue;
      }
      for (const std::uint64_t cluster : problem.clusters) standing.clusters().erase(cluster);
    }
    clusters.merge(standing.clusters());
  }

  const auto completed = [&](std::uint64_t id) -> const BrokenCluster& {
    BrokenCluster& broken = clusters.at(id);
    if (broken.cluster.row != 0) return broken;
    broken.cluster = load_cluster(database_, id);
    Reach whole =
        uses_latest_runs() ? reach_in_latest_runs(broken.cluster) : reach_of(broken.cluster);
    broken.reach.failures = whole.failures;
    broken.reach.inferred = whole.inferred;
    broken.reach.days = std::move(whole.days);
    broken.reach.has_sampled_days = whole.has_sampled_days;
    broken.reach.has_sampled_totals = whole.has_sampled_totals;
    return broken;
  };
  const auto all_ids = std::views::keys(clusters);
  std::vector<std::uint64_t> ids(all_ids.begin(), all_ids.end());
  keep_largest(ids, limit, [&](std::uint64_t id) { return clusters.at(id).standing_failures; });
  std::ranges::transform(ids, std::back_inserter(trunk.clusters), completed);
  keep_largest(trunk.problems, limit, [](const auto& each) { return each.problem.failures; });
  for (auto& [problem, first_clusters] : trunk.problems) {
    std::ranges::transform(std::views::take(problem.clusters, clusters_per_problem),
                           std::back_inserter(first_clusters), completed);
  }
  return trunk;
}

Page<ClusterWithReach> Overview::recent(const PageRequest& request) {
  constexpr std::chrono::days week(7);
  RunFilter period = filter_;
  if (!period.since) {
    const std::vector<RowId> newest =
        find_runs(database_, {.project = filter_.project, .until = filter_.until}, 1);
    if (newest.empty()) return {};
    period.since = load_heading(database_, newest.front()).at - week;
  }
  return with_reaches(list_new_clusters(database_, period, request, cluster_test()));
}

Page<ClusterWithReach> Overview::largest(const PageRequest& request) {
  const ClusterTest is_wanted = cluster_test();
  if (!uses_latest_runs()) {
    return with_reaches(list_clusters(database_, filter_, request, is_wanted));
  }
  // Ties are broken as `list_clusters` breaks them, by the id as SQLite sees it.
  std::vector<std::pair<std::uint64_t, std::int64_t>> sizes_and_ids;
  sizes_and_ids.reserve(latest_reaches().by_cluster.size());
  for (const auto& [id, reach] : latest_reaches().by_cluster) {
    if (is_wanted(id)) sizes_and_ids.emplace_back(reach.failures, id);
  }
  keep_largest(sizes_and_ids, request.limit, std::identity{});
  Page<ClusterWithReach> page;
  page.items.reserve(sizes_and_ids.size());
  for (const auto& [size, id] : sizes_and_ids) {
    const StoredCluster cluster = load_cluster(database_, id);
    page.items.push_back({cluster, reach_in_latest_runs(cluster)});
  }
  return page;
}

bool Overview::ranks_a_sample() { return uses_latest_runs() && latest_reaches().is_sample; }

/// Totals are stored for whole projects only. With any other filter, failures must be counted.
bool Overview::uses_latest_runs() const {
  return counting_ == Counting::bounded && !filter_.filters_only_project();
}

ClusterTest Overview::cluster_test() const {
  return [this](std::uint64_t cluster) { return !selects_ || selects_({&cluster, 1}); };
}

const LatestReaches& Overview::latest_reaches() {
  if (!latest_reaches_) latest_reaches_ = load_latest_reaches(database_, filter_);
  return *latest_reaches_;
}

Reach Overview::reach_in_latest_runs(const StoredCluster& cluster) {
  const LatestReaches& latest = latest_reaches();
  const auto found = latest.by_cluster.find(cluster.cluster.id);
  Reach reach = found == latest.by_cluster.end() ? Reach{} : found->second;
  reach.is_sample = latest.is_sample && reach.failures < cluster.cluster.failures;
  reach.has_sampled_days = reach.is_sample;
  reach.has_sampled_totals = reach.is_sample;
  return reach;
}

Reach Overview::reach_of(const StoredCluster& cluster) {
  constexpr ReachLimits sample{.failures = 100, .messages = 100};
  if (counting_ == Counting::exact) {
    return load_reach(database_, cluster, filter_, {.failures = ReachLimits::none});
  }
  if (uses_latest_runs()) {
    Reach reach = reach_in_latest_runs(cluster);
    if (reach.failures > 0) return reach;
  }
  return load_reach(database_, cluster, filter_, sample);
}

Page<ClusterWithReach> Overview::with_reaches(const Page<StoredCluster>& clusters) {
  Page<ClusterWithReach> page{.next = clusters.next};
  page.items.reserve(clusters.items.size());
  for (const StoredCluster& cluster : clusters.items) {
    page.items.push_back({cluster, reach_of(cluster)});
  }
  return page;
}

}  // namespace faultline
