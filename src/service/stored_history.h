#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/policy.h"
#include "store/evidence.h"
#include "verdict/gate.h"
#include "verdict/verdict.h"

namespace faultline {

/// What the database knows around one run. It loads the results at each commit when they are first
/// asked for, and once. It must not outlive its arguments.
class StoredHistory final : public History {
 public:
  StoredHistory(Connection& database, const StoredRun& run, const Policy& policy);

  bool run_passed() override { return passed_; }
  RunId any_trunk_run() override { return trunk_run_; }
  const JobRun& own_run() override;
  const JobResults& own_commit() override;
  const JobResults* trunk(std::size_t steps_back) override;
  std::optional<Flake> flake_of(Symptom symptom) override;
  const Quarantine* quarantine_of(const Failure& failure) override;

  /// The run with the most tests among the job's on trunk, from the base back to the last that
  /// passed. Nothing if the job comes in shards or several reports, between which tests may move.
  std::optional<Gate::Evidence::WholeRun> last_whole_run(bool is_xml);

  /// Every run that an answer so far has come from.
  const std::set<RunId>& runs_used() const { return runs_used_; }

 private:
  TrunkPosition base_position() const;
  bool is_elsewhere(const RunHeading& other) const;
  void use(const JobResults& job);

  Connection& database_;
  const RunHeading& run_;
  bool passed_;
  const Policy& policy_;
  RunId trunk_run_;
  std::vector<RowId> trunk_commits_;
  std::deque<JobResults> trunk_;
  std::optional<JobRun> own_run_;
  std::optional<JobResults> own_commit_;
  std::map<RunId, RunHeading> witnesses_;
  std::multimap<std::string, Quarantine, std::less<>> quarantines_;  // by leaf
  std::set<RunId> runs_used_;
};

}  // namespace faultline
