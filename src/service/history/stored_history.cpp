#include "service/history/stored_history.h"

#include "model/git_names.h"
#include "model/test_names.h"
#include "store/history/flakes.h"
#include "store/history/quarantines.h"
#include "store/runs/readings.h"
#include "verdict/sibling_jobs.h"

namespace faultline {

StoredHistory::StoredHistory(ResultCache& cache, const RunHeading& run)
    : cache_(cache),
      database_(cache.database()),
      policy_(cache.policy()),
      run_(run),
      shard_(cache.shard_of(run.id)),
      own_run_(shard_.run(run.id)),
      trunk_run_(other_trunk_run(database_, run_, policy_).value_or(0)) {
  if (trunk_run_ != 0) {
    base_ = find_base();
    earlier_commits_ =
        trunk_commits(database_, run_.job_row, base_, policy_.search_commits, policy_);
  }
  for (Quarantine& quarantine : list_quarantines(database_, run_.fields.project, now())) {
    if (!quarantine.covers_run(run_.fields)) continue;
    std::string stem(quarantine_stem(test_key(quarantine.test)));
    quarantines_.emplace(std::move(stem), std::move(quarantine));
  }
}

std::span<const CommitId> StoredHistory::later_commits() {
  if (!later_commits_) {
    later_commits_ =
        trunk_commits_after(database_, run_.job_row, base_, policy_.search_commits, policy_);
  }
  return *later_commits_;
}

const JobResults& StoredHistory::results_at(CommitId commit, Symptom symptom) {
  // A job may have hundreds of shards, and the one of the same name nearly always has the answer.
  const JobResults& own = use(cache_.trunk_job(run_.job_row, commit, run_.fields.job));
  if (own.names(symptom.test) ||
      standing_of(symptom, run_.fields.file, own).state == Standing::State::broken) {
    return own;
  }
  if (!own.shards.empty()) {
    const CommitOutline& outline = cache_.outline_of(commit);
    const CommitOutline::Job& job = outline.jobs.at(run_.job_row);
    const bool others_agree = (symptom.test != 0 ? job.has_finished : job.has_passed) &&
                              !outline.failed_tests.contains({symptom.test, run_.job_row});
    if (others_agree) return own;
  }
  return use(cache_.trunk_job(run_.job_row, commit));
}

std::vector<History::Sibling> StoredHistory::siblings_failing(CommitId commit, TestId test) {
  if (std::ranges::none_of(run_.fields.job, is_digit)) return {};
  const ResultCache::Outline& outline = cache_.outline_of(commit);
  const CommitOutline::Job& own = outline.jobs.at(run_.job_row);
  std::vector<Sibling> siblings;
  for (auto failed = outline.failed_tests.lower_bound({test, 0});
       failed != outline.failed_tests.end() && failed->first == test; ++failed) {
    const RowId row = failed->second;
    const CommitOutline::Job& other = outline.jobs.at(row);
    const std::string shared_name = name_without_numbers(own.key);
    if (row == run_.job_row || other.platform != own.platform ||
        name_without_numbers(other.key) != shared_name) {
      continue;
    }
    const JobResults& results = use(cache_.trunk_job(row, commit));
    const auto [is_shard, is_new] = is_shard_.try_emplace(row);
    if (is_new) {
      is_shard->second =
          are_shards({own.key, &use(cache_.trunk_job(run_.job_row, commit))}, {other.key, &results},
                     outline.siblings.at({own.platform, shared_name}));
    }
    siblings.push_back({other.key, &results, is_shard->second});
    // Shards never share a test, so jobs that fail the same test are a matrix, not shards.
    if (siblings.size() > 1) return {{siblings.front().name, siblings.front().results}};
  }
  return siblings;
}

std::span<const RunId> StoredHistory::recent_trunk_failures(std::uint64_t cluster) {
  return cache_.recent_trunk_failures(cluster, run_);
}

std::optional<Flake> StoredHistory::flake_of(Symptom symptom) {
  // A flake from much later than the run may come from this very change, after it was merged.
  constexpr std::chrono::days hindsight(1);
  const std::optional<Flake> found = find_flake(
      database_, symptom, run_.at - policy_.flake_window, run_.at + hindsight,
      [&](const Flake& flake) {
        auto cached = flaky_runs_.find(flake.run);
        if (cached == flaky_runs_.end()) {
          cached = flaky_runs_.emplace(flake.run, load_heading(database_, flake.run)).first;
        }
        const RunHeading& flaky_run = cached->second;
        return is_outside_own_change(flaky_run) &&
               (symptom.test != 0 || flaky_run.job_row == run_.job_row);
      });
  if (!found) return found;
  for (const RunId run : {found->run, found->passed_run}) {
    if (is_outdated(database_, run)) outdated_.insert(run);
  }
  return found;
}

const Quarantine* StoredHistory::quarantine_of(const Failure& failure) {
  if (quarantines_.empty()) return nullptr;
  const std::string key = test_key(failure.test);
  for (auto [next, end] = quarantines_.equal_range(quarantine_stem(key)); next != end; ++next) {
    const Quarantine& quarantine = next->second;
    if (quarantine.covers_test(key) &&
        (quarantine.cluster == 0 || quarantine.cluster == failure.cluster)) {
      return &quarantine;
    }
  }
  return nullptr;
}

TrunkPosition StoredHistory::find_base() {
  const RunFields& fields = run_.fields;
  const bool is_trunk = policy_.is_trunk(fields);
  if (!fields.base.empty() && !(is_trunk && is_same_commit(fields.base, fields.commit))) {
    if (const auto base = find_commit(database_, fields.project, fields.base)) return *base;
    unknown_base_ = fields.base;
  }
  if (const auto own =
          is_trunk ? find_commit(database_, fields.project, fields.commit) : std::nullopt) {
    return {own->time, own->commit - 1};
  }
  // A base that no job has reported on is most likely newer than all that were known by then.
  return {run_.at};
}

/// Whether `other` tested something else than the change under judgement. A flake within the change
/// excuses nothing, since the change may have caused it.
bool StoredHistory::is_outside_own_change(const RunHeading& other) const {
  const RunFields& own = run_.fields;
  if (policy_.is_trunk(other.fields)) return true;
  if (other.id == run_.id || (run_.commit_row && other.commit_row == run_.commit_row)) {
    return false;
  }
  if (own.pr && other.fields.pr) return own.pr != other.fields.pr;
  return own.branch.empty() || own.branch != other.fields.branch;
}

std::optional<Gate::Evidence::WholeRun> StoredHistory::last_whole_run() {
  const bool is_xml = own_run_.is_xml();
  const auto is_alone = [](const TestCount& count, const std::vector<TestCount>& all) {
    return std::ranges::none_of(all, [&](const TestCount& other) {
      return other.run != count.run &&
             (other.fields.job != count.fields.job ||
              TryId::of(other.fields).is_same_try(TryId::of(count.fields)));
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
  for (const RowId commit : earlier_commits_) {
    std::vector<TestCount> counts = load_test_counts(database_, run_.job_row, commit, is_xml);
    std::erase_if(counts, [&](const TestCount& count) { return !policy_.is_trunk(count.fields); });
    for (const TestCount& count : counts) {
      if (!is_alone(count, counts)) return whole;
      const std::uint64_t most = whole ? whole->tests : 0;
      if (count.is_whole &&
          (count.tests > most || (whole && count.has_passed && count.tests == most))) {
        whole = {count.run, count.tests, count.has_passed};
      }
    }
    if (std::ranges::any_of(counts, &TestCount::has_passed)) break;
  }
  return whole;
}

const JobResults& StoredHistory::use(const ResultCache::TrunkJob& job) {
  if (jobs_used_.insert(&job).second) outdated_.insert(job.outdated.begin(), job.outdated.end());
  return job.results;
}

}  // namespace faultline
