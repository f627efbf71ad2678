#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "service/history/result_cache.h"
#include "verdict/gate.h"
#include "verdict/history.h"

namespace faultline {

/// What the database knows around one run. It must not outlive its arguments.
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

  /// The run with the most tests among the job's on trunk, from the base back to the last that
  /// passed. Nothing if the job comes in shards or several reports, between which tests may move.
  std::optional<Gate::Evidence::WholeRun> last_whole_run();

  /// The runs that an answer so far has come from, and that an older parser read.
  const std::set<RunId>& outdated_runs() const { return outdated_; }

 private:
  TrunkPosition find_base();
  bool is_elsewhere(const RunHeading& other) const;
  const JobResults& use(const ResultCache::TrunkJob& job);

  ResultCache& cache_;
  Connection& database_;
  const Policy& policy_;
  const RunHeading& run_;
  const Shard& shard_;
  const JobRun& own_run_;
  RunId trunk_run_;
  std::string unknown_base_;
  TrunkPosition base_;
  std::vector<CommitId> earlier_commits_;
  std::optional<std::vector<CommitId>> later_commits_;
  std::map<RowId, bool> is_shard_;  // by the row of a sibling job
  std::map<RunId, RunHeading> witnesses_;
  std::multimap<std::string, Quarantine, std::less<>> quarantines_;  // by leaf
  std::set<const ResultCache::TrunkJob*> jobs_used_;
  std::set<RunId> outdated_;
};

}  // namespace faultline
