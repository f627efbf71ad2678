#include "service/history/trunk_state.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "service/history/result_cache.h"
#include "store/history/trunk_job.h"
#include "verdict/trunk_break.h"

namespace faultline {
namespace {

/// A shard that has not reported at this many of its job's commits is no longer counted.
constexpr std::size_t latest_commits_read = 10;

/// Adds one job's runs and breaks to a TrunkState.
class TrunkJobSurvey {
 public:
  TrunkJobSurvey(Connection& database, const TrunkJobReader& reader, const Policy& policy,
                 TrunkState& state)
      : reader_(reader),
        cache_(database, policy),
        commits_searched_(static_cast<std::size_t>(policy.search_commits)),
        latest_commits_(reader.latest_commits(latest_commits_read)),
        state_(state) {}

  bool has_run_since(std::optional<Time> since) {
    return std::ranges::any_of(latest_commits_, [&](OrderedCommit commit) {
      return std::ranges::any_of(shards_at(commit),
                                 [&](const auto& shard) { return shard.second.at >= since; });
    });
  }

  void count_latest_runs() {
    std::map<std::string, OrderedCommit> latest_on_branch;
    for (const OrderedCommit commit : latest_commits_) {
      for (const auto& [name, outline] : shards_at(commit)) {
        const bool is_behind =
            latest_on_branch.emplace(name.branch, commit).first->second != commit;
        if (latest_of_shard_.emplace(name, commit).second) count_runs_of(outline, is_behind);
      }
    }
  }

  /// Call it after `count_latest_runs`.
  void find_breaks() {
    std::set<OrderedCommit> commits = reader_.failed_commits(commits_searched_);
    commits.insert(latest_commits_.begin(), latest_commits_.end());
    // Newest first, so that of several failures with one symptom the newest is kept.
    for (const OrderedCommit commit : std::views::reverse(commits)) {
      for (const auto& [name, outline] : shards_at(commit)) {
        if (outline.has_failed) add_breaks_of(name, cache_.shard_of(outline.run), commit);
      }
    }
  }

 private:
  struct ShardName {
    std::string job;
    std::string branch;

    auto operator<=>(const ShardName&) const = default;
  };
  /// What is known of a shard at one commit without loading its results.
  struct ShardOutline {
    /// Any of its runs.
    RowId run = 0;
    Time at;
    bool has_failed = false;
  };
  /// A failure that no commit has yet shown to be over.
  struct Pending {
    const JobRun::Failed* failed;
    /// The time of the last commit at which its test was there, or may have been.
    Time last_trace;
  };

  const std::map<ShardName, ShardOutline>& shards_at(OrderedCommit commit) {
    const auto [entry, is_new] = shards_.try_emplace(commit);
    if (!is_new) return entry->second;
    for (const TrunkJobReader::Run& run : reader_.runs_at(commit)) {
      ShardOutline& outline = entry->second[{run.job, run.branch}];
      outline = {run.id, std::max(outline.at, run.at), outline.has_failed || run.has_failed};
    }
    return entry->second;
  }

  std::vector<const Shard*> load_shards(OrderedCommit commit, const std::string& branch) {
    std::vector<const Shard*> shards;
    for (const auto& [name, outline] : shards_at(commit)) {
      if (name.branch == branch) shards.push_back(&cache_.shard_of(outline.run));
    }
    return shards;
  }

  void count_runs_of(const ShardOutline& outline, bool is_behind) {
    const Shard& shard = cache_.shard_of(outline.run);
    for (const CountedRun& counted : shard.runs_that_count()) {
      const JobRun& run = shard.run(counted.id);
      ++state_.runs;
      if (is_behind) ++state_.runs_behind;
      if (run.outcome == Outcome::failed) {
        ++state_.runs_failed;
      } else if (run.outcome == Outcome::unknown || run.is_partial) {
        ++state_.runs_unfinished;
      }
    }
  }

  /// Returns the job's next commit. After `commits_searched_` steps it leaps to the latest ones.
  std::optional<OrderedCommit> commit_after(OrderedCommit commit, std::size_t steps) {
    if (commit < latest_commits_.back() && steps < commits_searched_) {
      const auto [entry, is_new] = next_commits_.try_emplace(commit);
      if (is_new) entry->second = reader_.commit_after(commit);
      return entry->second;
    }
    for (const OrderedCommit later : std::views::reverse(latest_commits_)) {
      if (later > commit) return later;
    }
    return std::nullopt;
  }

  void add_breaks_of(const ShardName& name, const Shard& shard, OrderedCommit commit) {
    std::vector<CountedRun> runs = shard.runs_that_count();
    std::ranges::stable_sort(runs, {}, &CountedRun::has_later_try);
    const auto latest = latest_of_shard_.find(name);
    const bool is_latest = latest != latest_of_shard_.end() && latest->second == commit;
    std::set<Symptom>& listed = listed_[name];
    const std::set<Symptom> listed_at_later_commits = listed;

    for (const CountedRun& counted : runs) {
      const JobRun& run = shard.run(counted.id);
      // The parts of one try may share a symptom, but an earlier try only adds those it alone has.
      const std::set<Symptom>& repeated = counted.has_later_try ? listed : listed_at_later_commits;
      std::vector<Pending> pending;
      for (const JobRun::Failed& failed : run.failures) {
        const bool is_replaced = repeated.contains(failed.symptom) ||
                                 counted.passed_later.contains(failed.ordinal) ||
                                 (counted.has_later_try && failed.is_outage);
        if (breaks_its_run(failed, run) && !is_replaced) pending.push_back({&failed, commit.time});
      }
      drop_those_over(pending, run, name, commit);
      for (const auto& [failed, last_trace] : pending) {
        listed.insert(failed->symptom);
        state_.breaks.push_back({run.id, failed->ordinal, failed->symptom.cluster, is_latest});
      }
    }
  }

  /// Follows failures of `run`, which is at `commit`, through the later commits.
  void drop_those_over(std::vector<Pending>& pending, const JobRun& run, const ShardName& name,
                       OrderedCommit commit) {
    if (pending.empty()) return;
    std::optional<Totals> expected;
    if (!run.finished_tests()) expected = reader_.totals_of_pass_before(run);
    if (!expected) expected = run.totals;

    std::optional<OrderedCommit> later = commit;
    for (std::size_t steps = 0; !pending.empty() && (later = commit_after(*later, steps));
         ++steps) {
      std::vector<const JobRun*> repeats;
      if (const auto same = shards_at(*later).find(name); same != shards_at(*later).end()) {
        repeats = runs_repeating(run, cache_.shard_of(run.id), cache_.shard_of(same->second.run));
      }
      std::vector<Pending> standing;
      std::vector<Pending> absent;
      for (const Pending& each : pending) {
        const LaterResult result = later_result_of(*each.failed, run, expected, repeats);
        if (result == LaterResult::hidden) standing.push_back({each.failed, later->time});
        if (result == LaterResult::absent) absent.push_back(each);
      }
      drop_those_over_elsewhere(absent, run, commit, *later);
      pending = std::move(standing);
      pending.insert(pending.end(), absent.begin(), absent.end());
    }
    // Like a job, a test or a shard of which there is no trace for this long has been removed.
    std::erase_if(pending, [&](const Pending& each) {
      return each.last_trace < latest_commits_.front().time - Policy::retirement;
    });
  }

  void drop_those_over_elsewhere(std::vector<Pending>& absent, const JobRun& run,
                                 OrderedCommit commit, OrderedCommit later) {
    if (absent.empty()) return;
    const std::vector<const Shard*> own_shards = load_shards(commit, run.fields.branch);
    const std::vector<const Shard*> later_shards = load_shards(later, run.fields.branch);
    std::erase_if(absent, [&](const Pending& each) {
      return is_over_elsewhere(*each.failed, run, own_shards, later_shards);
    });
  }

  const TrunkJobReader& reader_;
  ResultCache cache_;
  std::size_t commits_searched_;
  /// Newest first.
  std::vector<OrderedCommit> latest_commits_;
  TrunkState& state_;
  std::map<ShardName, OrderedCommit> latest_of_shard_;
  std::map<OrderedCommit, std::map<ShardName, ShardOutline>> shards_;
  std::map<OrderedCommit, std::optional<OrderedCommit>> next_commits_;
  /// The symptoms of each shard that are already among the breaks.
  std::map<ShardName, std::set<Symptom>> listed_;
};

}  // namespace

TrunkState load_trunk_state(Connection& database, RowId project, const RunFilter& filter,
                            const Policy& policy) {
  RunFilter at_any_age = filter;
  at_any_age.since.reset();
  TrunkState state;
  for (const TrunkJobReader& job :
       TrunkJobReader::for_active_jobs(database, project, at_any_age, policy)) {
    TrunkJobSurvey survey(database, job, policy, state);
    if (!survey.has_run_since(filter.since)) continue;
    survey.count_latest_runs();
    survey.find_breaks();
  }
  return state;
}

}  // namespace faultline
