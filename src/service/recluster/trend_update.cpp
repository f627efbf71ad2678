#include "service/recluster/trend_update.h"

#include <algorithm>

#include "store/history/cluster_commits.h"
#include "store/history/job_timeline.h"
#include "store/history/trends.h"
#include "trend/job_trends.h"

namespace faultline {
namespace {

TrendRows find_trend_rows(Connection& database, RowId job, std::size_t jobs, const Policy& policy,
                          const std::function<void()>& on_progress) {
  JobTimeline timeline(database, job, policy);
  const std::vector<JobTimeline::Commit>& commits = timeline.commits();
  if (commits.empty()) return {.job = job};
  const ForEachTest for_each_test = [&](const auto& visit) {
    timeline.for_each_test([&](const TestTimeline& test) {
      on_progress();
      visit(test);
    });
  };
  JobTrends trends = find_job_trends(timeline.runs(), for_each_test, jobs);

  TrendRows rows{.job = job,
                 .commits = commits.size(),
                 .latest_run = commits.back().tested.run,
                 .slowest = std::move(trends.slowest)};
  rows.changes.reserve(trends.changes.size());
  for (const auto& [change, last_before, first_after, test] : trends.changes) {
    const JobTimeline::Commit& from = commits[last_before];
    const JobTimeline::Commit& to = commits[first_after];
    const std::uint64_t between =
        count_trunk_commits_between(database, from.position, to.position, policy);
    rows.changes.push_back({change, test, from.tested.run, to.tested.run, between + 1});
  }
  return rows;
}

}  // namespace

void update_trends(Store& store, RowId project, const Policy& policy,
                   const std::function<void()>& on_progress) {
  const std::vector<RowId> jobs = list_trunk_jobs(*store.read(), project, policy);
  for (const RowId job : jobs) {
    const TrendRows rows = find_trend_rows(*store.read(), job, jobs.size(), policy, on_progress);
    store.write([&](Connection& database) { save_trends(database, rows); });
  }
  const std::vector<RowId> stored = list_trend_jobs(*store.read(), project);
  for (const RowId job : stored) {
    if (std::ranges::find(jobs, job) != jobs.end()) continue;
    store.write([&](Connection& database) { remove_trends(database, job); });
  }
}

}  // namespace faultline
