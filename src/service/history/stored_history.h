#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "service/history/result_cache.h"
#include "verdict/gate.h"
#include "verdict/history.h"

namespace faultline {

/// The History of one stored run, answered from the database. It must not outlive the cache or the
/// RunHeading that it is given.
class StoredHistory final : public History {
 public:
  StoredHistory(ResultCache& cache, const RunHeading& run);

  const Shard& own_shard() override { return shard_; }
  const JobRun& own_run() override { return own_run_; }
  bool is_on_trunk() override { return policy_.is_trunk(run_.fields); }
  std::string_view unknown_base() override { return unknown_base_; }
  std::span<const CommitId> earlier_commits() override { return earlier_commits_; }
  std::span<const CommitId> later_commits() override;
  const JobResults& results_at(CommitId commit, Symptom symptom) override;
  std::vector<Sibling> siblings_failing(CommitId commit, TestId test) override;
  RunId any_trunk_run() override { return trunk_run_; }
  std::span<const RunId> recent_trunk_failures(std::uint64_t cluster) override;
  std::optional<Flake> flake_of(Symptom symptom) override;
  const Quarantine* quarantine_of(const Failure& failure) override;

  /// Returns the trunk run to compare this run's number of tests with: the job's complete run with
  /// the most tests, from the base back to the last commit that passed. Returns nothing if the job
  /// is divided into shards or several reports, since tests may move between those.
  std::optional<Gate::Evidence::WholeRun> last_whole_run();

  /// The runs that the answers so far were based on and that an older parser read.
  const std::set<RunId>& outdated_runs() const { return outdated_; }

 private:
  /// Returns the last trunk position that counts as earlier than the run.
  TrunkPosition find_base();
  bool is_outside_own_change(const RunHeading& other) const;
  /// Returns the job's results, and adds its outdated runs to `outdated_`.
  const JobResults& use(const ResultCache::TrunkJob& job);

  ResultCache& cache_;
  Connection& database_;
  const Policy& policy_;
  const RunHeading& run_;
  const Shard& shard_;
  const JobRun& own_run_;
  /// Another run of the job on trunk, or 0 if there is none.
  RunId trunk_run_;
  /// The base that the run names, if that is not a stored commit; otherwise empty.
  std::string unknown_base_;
  TrunkPosition base_;
  std::vector<CommitId> earlier_commits_;
  /// Absent until it is first asked for.
  std::optional<std::vector<CommitId>> later_commits_;
  /// For each sibling job, whether it and the run's own job are shards of one suite.
  std::map<RowId, bool> is_shard_;
  std::map<RunId, RunHeading> flaky_runs_;
  /// The active quarantines for the run's platform, by the `quarantine_stem` of their test.
  std::multimap<std::string, Quarantine, std::less<>> quarantines_;
  std::set<const ResultCache::TrunkJob*> jobs_used_;
  std::set<RunId> outdated_;
};

}  // namespace faultline
