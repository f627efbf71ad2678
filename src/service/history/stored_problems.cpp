#include "service/history/stored_problems.h"

#include <map>
#include <set>

#include "cluster/history_links.h"
#include "cluster/problems.h"
#include "model/git_names.h"
#include "service/history/breakage.h"
#include "store/clusters/decisions.h"
#include "store/runs/failures.h"
#include "store/runs/jobs.h"

namespace faultline {
namespace {

/// Adds stored failures to a finder, and loads each distinct message once.
class FailureLoader {
 public:
  FailureLoader(Connection& database, ProblemFinder& finder)
      : database_(database), finder_(finder) {}

  void add(RowId run, const FailureOutline& outline) {
    constexpr std::size_t max_messages = 5000;
    // The messages of a cluster are neighbours here.
    const std::pair key(outline.cluster, outline.message);
    auto loaded = failures_.lower_bound(key);
    if (loaded == failures_.end() || loaded->first != key) {
      if (failures_.size() < max_messages) {
        loaded =
            failures_.emplace(key, load_failure(database_, run, outline.ordinal).value()).first;
      } else if (finder_.has(outline.cluster)) {
        loaded = failures_.lower_bound({outline.cluster, 0});
      } else {
        return;
      }
    }
    loaded->second.test = outline.test;
    finder_.add(loaded->second, outline.is_cause);
  }

 private:
  Connection& database_;
  ProblemFinder& finder_;
  std::map<std::pair<std::uint64_t, RowId>, Failure> failures_;
};

std::vector<Timeline> timelines_of(std::span<const TrunkCommit> commits) {
  std::map<RowId, std::vector<std::uint32_t>> by_cluster;
  for (std::uint32_t number = 0; number < commits.size(); ++number) {
    for (const RowId cluster : commits[number].clusters) by_cluster[cluster].push_back(number);
  }
  std::vector<Timeline> timelines;
  timelines.reserve(by_cluster.size());
  for (auto& [cluster, failed_at] : by_cluster) {
    timelines.push_back({cluster, std::move(failed_at)});
  }
  return timelines;
}

/// Groups clusters by the first bad commit that their own history shows. Those whose latest
/// breakage has no known start, or was over after one commit, are left out.
std::map<std::string, std::vector<RowId>> group_by_first_bad_commit(Connection& database,
                                                                    const std::set<RowId>& clusters,
                                                                    const Policy& policy) {
  BreakageFinder finder(database, policy);
  std::map<std::string, std::vector<RowId>> groups;
  for (const RowId cluster : clusters) {
    const std::optional<Breakage> breakage = finder.find_latest(cluster);
    if (!breakage || !breakage->has_known_start) continue;
    if (breakage->bad_commits > 1 || breakage->is_ongoing) {
      groups[breakage->failing_since].push_back(cluster);
    }
  }
  return groups;
}

}  // namespace

std::vector<Problem> load_problems(Connection& database, std::span<const RowId> runs,
                                   FailureFilter filter) {
  return load_problems(database, runs, [&](RowId /*run*/, const FailureOutline& outline) {
    return filter == FailureFilter::all || outline.is_breakage;
  });
}

std::vector<Problem> load_problems(
    Connection& database, std::span<const RowId> runs,
    const std::function<bool(RowId run, const FailureOutline&)>& is_wanted) {
  ProblemFinder finder;
  FailureLoader loader(database, finder);
  for (const RowId run : runs) {
    for_each_clustered_failure(database, run, [&](const FailureOutline& outline) {
      if (is_wanted(run, outline)) loader.add(run, outline);
    });
  }
  for (const std::uint64_t cluster : finder.cluster_ids()) {
    for (HistoryLink& link : load_history_links(database, cluster)) {
      finder.add_key(cluster, {std::move(link.reason), std::to_string(link.link)});
    }
  }
  std::vector<Problem> problems = finder.find();
  apply_given_titles(database, problems);
  return problems;
}

void apply_given_titles(Connection& database, std::span<Problem> problems) {
  if (problems.empty()) return;
  const auto notes = load_cluster_notes(database);
  for (Problem& problem : problems) {
    const auto found = notes.find(problem.id);
    if (found != notes.end() && !found->second.title.empty()) problem.title = found->second.title;
  }
}

std::vector<HistoryLink> find_history_links(Connection& database, RowId project,
                                            const Policy& policy) {
  constexpr std::int64_t commits_compared = 1000;
  std::vector<HistoryLink> links;
  std::set<RowId> lasting;
  for (const RowId job : list_jobs(database, project)) {
    const std::vector<TrunkCommit> commits =
        load_trunk_failures(database, job, commits_compared, policy);
    const auto commit_count = static_cast<std::uint32_t>(commits.size());
    const std::vector<Timeline> timelines = timelines_of(commits);
    for (const Timeline& timeline : timelines) {
      if (has_lasted(timeline, commit_count)) lasting.insert(timeline.cluster);
    }
    for (const std::vector<RowId>& clusters : link_timelines(timelines, commit_count)) {
      for (const RowId cluster : clusters) {
        links.push_back({cluster, "fail and recover together on trunk", clusters.front()});
      }
    }
  }
  for (const auto& [commit, clusters] : group_by_first_bad_commit(database, lasting, policy)) {
    if (clusters.size() < 2) continue;
    const std::string reason = concat({"began to fail on trunk at ", short_commit(commit)});
    for (const RowId cluster : clusters) links.push_back({cluster, reason, project});
  }
  return links;
}

}  // namespace faultline
