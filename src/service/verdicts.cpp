#include "service/verdicts.h"

#include <deque>
#include <map>

#include "faultline/error.h"
#include "store/evidence.h"
#include "store/failures.h"
#include "store/flakes.h"
#include "store/quarantines.h"
#include "verdict/standing.h"

namespace faultline {
namespace {

/// Loads the results at each commit when they are first asked for, and once.
class StoredHistory final : public History {
 public:
  StoredHistory(Connection& database, const StoredRun& run, const Policy& policy)
      : database_(database),
        run_(run.heading),
        passed_(run.report.outcome == Outcome::passed),
        policy_(policy),
        trunk_run_(other_trunk_run(database, run_, policy).value_or(0)) {
    if (trunk_run_ != 0) {
      trunk_commits_ =
          trunk_commits(database, run_.job_row, base_position(), policy.search_commits, policy);
    }
    for (Quarantine& quarantine : list_quarantines(database, run_.fields.project, now())) {
      if (!quarantine.covers_platform(run_.fields.platform)) continue;
      std::string leaf(test_leaf(test_family(test_key(quarantine.test))));
      quarantines_.emplace(std::move(leaf), std::move(quarantine));
    }
  }

  bool run_passed() override { return passed_; }
  RunId any_trunk_run() override { return trunk_run_; }

  const JobResults& own_commit() override {
    if (!own_commit_) own_commit_ = load_job_results(database_, run_);
    return *own_commit_;
  }

  const JobResults* trunk(std::size_t steps_back) override {
    if (steps_back >= trunk_commits_.size()) return nullptr;
    while (trunk_.size() <= steps_back) {
      trunk_.push_back(
          load_trunk_results(database_, run_.job_row, trunk_commits_[trunk_.size()], policy_));
    }
    return &trunk_[steps_back];
  }

  std::optional<Flake> flake_of(Symptom symptom) override {
    // Much later evidence may be this very change, merged.
    constexpr std::chrono::days hindsight(1);
    return find_flake(
        database_, symptom, run_.at - policy_.flake_window, run_.at + hindsight,
        [&](const Flake& flake) {
          auto witness = witnesses_.find(flake.run);
          if (witness == witnesses_.end()) {
            witness = witnesses_.emplace(flake.run, load_heading(database_, flake.run)).first;
          }
          return is_elsewhere(witness->second) &&
                 (symptom.test != 0 || witness->second.job_row == run_.job_row);
        });
  }

  const Quarantine* quarantine_of(const Failure& failure) override {
    if (quarantines_.empty()) return nullptr;
    const std::string key = test_key(failure.test);
    const std::string_view leaf = test_leaf(test_family(key));
    for (auto [next, end] = quarantines_.equal_range(leaf); next != end; ++next) {
      const Quarantine& quarantine = next->second;
      if (quarantine.covers_test(key) &&
          (quarantine.cluster == 0 || quarantine.cluster == failure.cluster)) {
        return &quarantine;
      }
    }
    return nullptr;
  }

 private:
  TrunkPosition base_position() const {
    const RunFields& fields = run_.fields;
    const bool is_trunk = policy_.is_trunk(fields);
    if (!is_trunk || fields.base != fields.commit) {
      if (const auto base = find_commit(database_, run_.job_row, fields.base)) return *base;
    }
    if (const auto own =
            is_trunk ? find_commit(database_, run_.job_row, fields.commit) : std::nullopt) {
      return {own->time, own->commit - 1};
    }
    // A base that no job has reported on is most likely newer than all that were known by then.
    return {run_.at};
  }

  /// The change itself may have brought the flake.
  bool is_elsewhere(const RunHeading& other) const {
    const RunFields& own = run_.fields;
    if (policy_.is_trunk(other.fields)) return true;
    if (other.id == run_.id || (run_.commit_row && other.commit_row == run_.commit_row)) {
      return false;
    }
    if (own.pr && other.fields.pr) return own.pr != other.fields.pr;
    return own.branch.empty() || own.branch != other.fields.branch;
  }

  Connection& database_;
  const RunHeading& run_;
  bool passed_;
  const Policy& policy_;
  RunId trunk_run_;
  std::vector<RowId> trunk_commits_;
  std::deque<JobResults> trunk_;
  std::optional<JobResults> own_commit_;
  std::map<RunId, RunHeading> witnesses_;
  std::multimap<std::string, Quarantine, std::less<>> quarantines_;  // by leaf
};

}  // namespace

void update_flakes(Connection& database, RowId run) {
  if (!may_hold_flake(database, run)) return;
  const JobResults job = load_job_results(database, load_heading(database, run));
  save_flakes(database, job, find_flakes(job));
}

std::vector<Judgement> judge_failures(Connection& database, const StoredRun& run,
                                      std::span<const NumberedFailure> failures,
                                      const Policy& policy) {
  std::vector<Judgement> judgements;
  if (failures.empty()) return judgements;
  StoredHistory history(database, run, policy);
  const std::vector<TestId> tests = load_failed_tests(database, run.heading.id);
  for (const auto& [ordinal, failure] : failures) {
    judgements.push_back(judge(*failure, tests.at(ordinal), history));
  }
  return judgements;
}

StoredRun load_whole_run(Connection& database, RowId id) {
  StoredRun run = load_run(database, id);
  run.report.failures = load_failures(database, id, {.limit = run.failure_count}).items;
  run.report.candidates = load_candidates(database, id);
  return run;
}

std::vector<RowId> runs_to_check(Connection& database, RunFilter filter) {
  if (filter.commit.empty() && !filter.pr) {
    throw Error(Error::Code::invalid,
                "say what to check: a log, a run, a commit or a pull request");
  }
  if (const auto latest = find_runs(database, filter, 1); !latest.empty()) {
    filter.commit = load_heading(database, latest.front()).fields.commit;
  }

  std::map<std::tuple<std::string, std::string, std::string>,
           std::map<std::int64_t, std::vector<RowId>>>
      attempts;
  for (const RowId run : find_runs(database, filter, npos)) {
    const RunFields fields = load_heading(database, run).fields;
    attempts[{fields.project, fields.job, fields.platform}][fields.attempt].push_back(run);
  }
  std::vector<RowId> runs;
  for (const auto& [job, by_attempt] : attempts) {
    std::ranges::copy(by_attempt.rbegin()->second, std::back_inserter(runs));
  }
  if (runs.empty()) {
    throw Error(Error::Code::not_found, "no stored run matches, so there is nothing to check");
  }
  std::ranges::sort(runs);
  return runs;
}

Gate check_runs(Connection& database, std::span<const RowId> runs, const Policy& policy) {
  Gate gate;
  for (const RowId id : runs) {
    const StoredRun run = load_whole_run(database, id);
    std::vector<NumberedFailure> failures;
    failures.reserve(run.failure_count);
    for (const Failure& failure : run.report.failures) {
      failures.push_back({failures.size(), &failure});
    }
    gate.add(id, run.heading.fields, run.report, judge_failures(database, run, failures, policy));
  }
  return gate;
}

}  // namespace faultline
