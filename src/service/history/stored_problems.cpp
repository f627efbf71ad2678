#include "service/history/stored_problems.h"

#include <map>

#include "cluster/history_links.h"
#include "cluster/problems.h"
#include "model/git_names.h"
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
  if (problems.empty()) return problems;
  const auto notes = load_cluster_notes(database);
  for (Problem& problem : problems) {
    const auto found = notes.find(problem.id);
    if (found != notes.end() && !found->second.title.empty()) problem.title = found->second.title;
  }
  return problems;
}

std::vector<HistoryLink> find_history_links(Connection& database, RowId project,
                                            const Policy& policy) {
  constexpr std::int64_t commits_compared = 1000;
  std::vector<HistoryLink> links;
  for (const RowId job : list_jobs(database, project)) {
    const std::vector<TrunkCommit> commits =
        load_trunk_failures(database, job, commits_compared, policy);
    for (const auto& [reason, commit, clusters] :
         link_timelines(timelines_of(commits), static_cast<std::uint32_t>(commits.size()))) {
      const bool has_commit = reason == LinkedTimelines::Reason::same_first_bad_commit;
      const std::string words =
          has_commit ? concat({"first failed on trunk at ", short_commit(commits[commit].sha)})
                     : "fail and recover together on trunk";
      // A commit links the clusters of all the project's jobs.
      const RowId link = has_commit ? project : clusters.front();
      for (const RowId cluster : clusters) links.push_back({cluster, words, link});
    }
  }
  return links;
}

}  // namespace faultline
