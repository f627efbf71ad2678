#include "service/stored_history.h"

#include "store/flakes.h"
#include "store/quarantines.h"

namespace faultline {

StoredHistory::StoredHistory(Connection& database, const StoredRun& run, const Policy& policy)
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

const JobResults& StoredHistory::own_commit() {
  if (!own_commit_) use(own_commit_.emplace(load_job_results(database_, run_)));
  return *own_commit_;
}

const JobResults* StoredHistory::trunk(std::size_t steps_back) {
  if (steps_back >= trunk_commits_.size()) return nullptr;
  while (trunk_.size() <= steps_back) {
    trunk_.push_back(
        load_trunk_results(database_, run_.job_row, trunk_commits_[trunk_.size()], policy_));
    use(trunk_.back());
  }
  return &trunk_[steps_back];
}

std::optional<Flake> StoredHistory::flake_of(Symptom symptom) {
  // Much later evidence may be this very change, merged.
  constexpr std::chrono::days hindsight(1);
  const std::optional<Flake> found = find_flake(
      database_, symptom, run_.at - policy_.flake_window, run_.at + hindsight,
      [&](const Flake& flake) {
        auto witness = witnesses_.find(flake.run);
        if (witness == witnesses_.end()) {
          witness = witnesses_.emplace(flake.run, load_heading(database_, flake.run)).first;
        }
        return is_elsewhere(witness->second) &&
               (symptom.test != 0 || witness->second.job_row == run_.job_row);
      });
  if (found) runs_used_.insert({found->run, found->passed_run});
  return found;
}

const Quarantine* StoredHistory::quarantine_of(const Failure& failure) {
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

TrunkPosition StoredHistory::base_position() const {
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
bool StoredHistory::is_elsewhere(const RunHeading& other) const {
  const RunFields& own = run_.fields;
  if (policy_.is_trunk(other.fields)) return true;
  if (other.id == run_.id || (run_.commit_row && other.commit_row == run_.commit_row)) {
    return false;
  }
  if (own.pr && other.fields.pr) return own.pr != other.fields.pr;
  return own.branch.empty() || own.branch != other.fields.branch;
}

const JobRun& StoredHistory::own_run() {
  if (!own_run_) own_run_ = load_job_run(database_, run_.id);
  return *own_run_;
}

std::optional<Gate::Evidence::WholeRun> StoredHistory::last_whole_run(bool is_xml) {
  const auto is_alone = [](const TestCount& count, const std::vector<TestCount>& all) {
    return std::ranges::none_of(all, [&](const TestCount& other) {
      return other.run != count.run &&
             (other.fields.job != count.fields.job || other.fields.attempt == count.fields.attempt);
    });
  };
  if (policy_.key_of_job(run_.fields.job) != run_.fields.job) return std::nullopt;
  if (run_.commit_row) {
    std::vector<TestCount> own =
        load_test_counts(database_, run_.job_row, *run_.commit_row, is_xml);
    std::erase_if(own, [&](const TestCount& count) { return count.fields.pr != run_.fields.pr; });
    if (!is_alone({run_.id, run_.fields}, own)) return std::nullopt;
  }
  std::optional<Gate::Evidence::WholeRun> whole;
  for (const RowId commit : trunk_commits_) {
    std::vector<TestCount> counts = load_test_counts(database_, run_.job_row, commit, is_xml);
    std::erase_if(counts, [&](const TestCount& count) { return !policy_.is_trunk(count.fields); });
    for (const TestCount& count : counts) {
      if (!is_alone(count, counts)) return whole;
      if (count.is_whole && count.tests > (whole ? whole->tests : 0))
        whole = {count.run, count.tests};
    }
    if (std::ranges::any_of(counts, &TestCount::has_passed)) break;
  }
  return whole;
}

void StoredHistory::use(const JobResults& job) {
  for (const JobRun& run : job.runs) runs_used_.insert(run.id);
}

}  // namespace faultline
