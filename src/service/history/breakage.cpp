#include "service/history/breakage.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <vector>

#include "store/history/cluster_commits.h"
#include "store/history/evidence.h"
#include "verdict/job_extent.h"

namespace faultline {

/// The search for one cluster's breakage.
class BreakageFinder::Search {
 public:
  Search(BreakageFinder& finder, RowId cluster)
      : finder_(finder),
        database_(finder.database_),
        policy_(finder.policy_),
        cluster_(public_id_of_cluster(database_, cluster)),
        commits_(load_failed_commits(database_, cluster, policy_)) {}

  std::optional<Breakage> run() {
    const auto last = std::ranges::find(commits_, false, &FailedCommit::is_flake);
    if (last == commits_.end()) return std::nullopt;
    // Nothing can be learnt from commits that pruning may have left with false neighbours.
    TrunkPosition floor = latest_partly_pruned_commit(database_, last->position.commit)
                              .value_or(TrunkPosition{Time::min()});
    auto first = last;
    for (auto earlier = std::next(last);
         earlier != commits_.end() && is_earlier(floor, earlier->position); ++earlier) {
      if (!lasts_until(*earlier, *first)) {
        floor = earlier->position;
        break;
      }
      first = earlier;
    }
    const auto has_next_result = [&](const auto& job) {
      return next_result(*last, job.first, *last).has_value();
    };
    Breakage breakage{.failing_since = first->sha,
                      .bad_commits = static_cast<std::uint64_t>(first - last) + 1,
                      .is_ongoing = std::ranges::none_of(last->jobs, has_next_result)};
    find_start(*first, floor, breakage);
    return breakage;
  }

 private:
  /// A job's first result after a commit at which it failed.
  struct NextResult {
    TrunkPosition position;
    bool has_cluster = false;
  };

  bool has_cluster(RowId job, TrunkPosition position) const {
    const auto is_later = [](TrunkPosition a, TrunkPosition b) { return is_earlier(b, a); };
    const auto found =
        std::ranges::lower_bound(commits_, position, is_later, &FailedCommit::position);
    return found != commits_.end() && found->position.commit == position.commit &&
           found->jobs.contains(job);
  }

  /// How the job's failure at `failed` stands at another commit.
  Standing::State state_at(RowId commit, const FailedCommit& failed, RowId job) {
    const auto& [test, file] = failed.jobs.at(job);
    return standing_of({test, cluster_}, file, finder_.results_at(job, commit)).state;
  }

  /// For a commit at which `state_at` finds a pass: whether the failed test ran there at all.
  PassEvidence evidence_at(RowId commit, const FailedCommit& failed, RowId job) {
    const JobExtent extent = extent_of(finder_.results_at(job, failed.position.commit));
    return evidence_of_pass(failed.jobs.at(job).test, finder_.results_at(job, commit), extent);
  }

  /// `later` is the next bad commit, or `failed` itself if there is none. A commit between the two
  /// shows a pass if it ran as much as either, since the suite may have shrunk meanwhile.
  std::optional<NextResult> next_result(const FailedCommit& failed, RowId job,
                                        const FailedCommit& later) {
    const auto shows_pass = [&](RowId commit, const FailedCommit& bad) {
      return bad.jobs.contains(job) && evidence_at(commit, bad, job) == PassEvidence::shown;
    };
    for (const RowId commit :
         trunk_commits_after(database_, job, failed.position, policy_.search_commits, policy_)) {
      const TrunkPosition position = position_of_commit(database_, commit);
      if (has_cluster(job, position)) return NextResult{position, true};
      const Standing::State state = state_at(commit, failed, job);
      if (state == Standing::State::no_result) continue;
      // As on the overview, a test that is missing for this long is taken to be removed.
      const bool is_retired = position.time > failed.position.time + Policy::retirement;
      if (state != Standing::State::passes || is_retired || shows_pass(commit, failed) ||
          shows_pass(commit, later)) {
        return NextResult{position, false};
      }
    }
    return std::nullopt;
  }

  /// Whether two successive bad commits belong to one breakage. If there are commits between them,
  /// no job that fails at `earlier` may recover there, and one must still fail in its next result.
  /// So a job that runs only at night bridges the commits that it misses, unless a job that failed
  /// along with it has passed meanwhile.
  bool lasts_until(const FailedCommit& earlier, const FailedCommit& later) {
    if (count_trunk_commits_between(database_, earlier.position, later.position, policy_) == 0) {
      return true;
    }
    bool still_fails = false;
    for (const auto& [job, example] : earlier.jobs) {
      const std::optional<NextResult> next = next_result(earlier, job, later);
      if (!next) continue;
      if (is_earlier(next->position, later.position)) return false;
      still_fails = still_fails || next->has_cluster;
    }
    return still_fails;
  }

  /// What one job's commits before a breakage show.
  struct EarlierResults {
    bool lacks_cluster = false;
    std::optional<TrunkPosition> last_good;
  };

  /// Searches the commits after `floor` and before `first`. A commit that ran fewer tests is good
  /// if the suite has simply grown since. If one shortly before it ran them all, it left some out.
  EarlierResults search_before(const FailedCommit& first, RowId job, TrunkPosition floor) {
    constexpr int max_doubtful_commits = 10;
    const TrunkPosition before_first{first.position.time, first.position.commit - 1};
    EarlierResults found;
    int doubtful_commits = 0;
    for (const RowId commit :
         trunk_commits(database_, job, before_first, policy_.search_commits, policy_)) {
      const TrunkPosition position = position_of_commit(database_, commit);
      if (!is_earlier(floor, position) || doubtful_commits == max_doubtful_commits) break;
      const Standing::State state = state_at(commit, first, job);
      if (state != Standing::State::passes) {
        // A commit that fails with another error lacks the cluster, but is not good.
        if (state != Standing::State::no_result) found.lacks_cluster = true;
        continue;
      }
      const PassEvidence evidence = evidence_at(commit, first, job);
      if (evidence == PassEvidence::shown) return {true, position};
      if (evidence == PassEvidence::doubtful && doubtful_commits++ == 0) found = {true, position};
    }
    return found;
  }

  /// Sets what the commits after `floor` and before `first` show of the breakage's start.
  void find_start(const FailedCommit& first, TrunkPosition floor, Breakage& breakage) {
    for (const auto& [job, example] : first.jobs) {
      const auto [lacks_cluster, last_good] = search_before(first, job, floor);
      if (lacks_cluster) breakage.has_known_start = true;
      if (!last_good) continue;
      breakage.last_good = finder_.results_at(job, last_good->commit).commit;
      floor = *last_good;  // other jobs can only improve on it
    }
    if (breakage.last_good.empty()) return;
    breakage.commits_between =
        count_trunk_commits_between(database_, floor, first.position, policy_);
  }

  BreakageFinder& finder_;
  Connection& database_;
  const Policy& policy_;
  std::uint64_t cluster_;
  /// Newest first.
  std::vector<FailedCommit> commits_;
};

std::optional<Breakage> BreakageFinder::find_latest(RowId cluster) {
  return Search(*this, cluster).run();
}

const JobResults& BreakageFinder::results_at(RowId job, RowId commit) {
  constexpr std::size_t max_cached = 64;
  if (const auto found = cache_.find({job, commit}); found != cache_.end()) return found->second;
  if (cache_.size() == max_cached) cache_.clear();
  std::vector<JobRun> runs =
      load_job_runs(database_, trunk_runs_at(database_, job, commit, policy_));
  JobResults& results = cache_[{job, commit}];
  results.commit = runs.front().fields.commit;
  results.shards = Shard::partition(std::move(runs));
  return results;
}

}  // namespace faultline
