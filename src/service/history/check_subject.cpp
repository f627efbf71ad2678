#include "service/history/check_subject.h"

#include <set>

#include "faultline/error.h"
#include "service/history/cancelled_runs.h"
#include "store/runs/commits.h"

namespace faultline {
namespace {

CheckSubject subject_of_runs(ResultCache& cache, std::span<const RowId> runs) {
  CheckSubject subject;
  std::map<RunId, CountedRun> counted;
  std::set<std::string> commits;
  std::set<const Shard*> shards;
  for (const RowId id : runs) {
    const Shard& shard = cache.shard_of(id);
    shards.insert(&shard);
    commits.insert(shard.run(id).fields.commit);
    counted.insert_or_assign(id, CountedRun{id});
    for (CountedRun& earlier : shard.earlier_runs_that_count(id)) {
      counted.emplace(earlier.id, std::move(earlier));
    }
  }
  for (auto& [id, run] : counted) subject.runs.push_back(std::move(run));
  for (const Shard* shard : shards) {
    for (const JobRun& run : shard->runs()) subject.considered.push_back(run.id);
  }
  if (commits.size() == 1) subject.commit = *commits.begin();
  return subject;
}

/// Adds the jobs that the filter asks for and that are missing at its commit.
void add_missing_jobs(ResultCache& cache, const Change& change, const RunFilter& filter,
                      bool may_wait, CheckSubject& subject) {
  const Policy& policy = cache.policy();
  const auto commit = std::ranges::find(change.commits(), filter.commit, &Change::Commit::sha);
  if (commit == change.commits().end() || policy.wait_for_jobs.count() == 0) return;
  const Time arrival = commit->first->received_at;
  may_wait = may_wait && now() < arrival + policy.wait_for_jobs;
  for (MissingJob& job : change.missing_at(filter.commit)) {
    if (!is_any_of(filter.job, {"", job.name}) || !is_any_of(filter.platform, {"", job.platform})) {
      continue;
    }
    const bool is_awaited = may_wait && !is_retired(cache.database(), job.job, filter.commit,
                                                    commit->first_start.value_or(arrival));
    subject.missing.push_back({std::move(job), is_awaited});
  }
}

/// Returns the one project that has the filter's pull request, or "" if none has. Throws Error if
/// several have, since each project numbers its own.
std::string project_of_pull_request(Connection& database, const RunFilter& filter) {
  std::set<std::string> projects;
  for (const ChangeReport& report : load_change_reports(database, "", filter.pr.value())) {
    if (is_any_of(filter.commit, {"", report.commit})) projects.insert(report.project);
  }
  if (projects.size() > 1) {
    throw Error(Error::Code::conflict,
                concat({"several projects have a pull request ", std::to_string(*filter.pr), ": ",
                        joined(projects, ", "), "; name the project"}));
  }
  return projects.empty() ? "" : *projects.begin();
}

CheckSubject subject_of_change(ResultCache& cache, RunFilter filter, bool may_wait) {
  if (filter.commit.empty() && !filter.pr) {
    throw Error(Error::Code::invalid,
                "say what to check: a log, a run, a commit or a pull request");
  }
  CheckSubject subject;
  filter.commit = resolve_commit(cache.database(), filter.project, filter.commit);
  if (filter.pr && filter.project.empty()) {
    filter.project = project_of_pull_request(cache.database(), filter);
  }
  for (const std::int64_t pr :
       filter.pr ? std::set{*filter.pr}
                 : pull_requests_at(cache.database(), filter.project, filter.commit)) {
    std::vector<ChangeReport> reports = load_change_reports(cache.database(), filter.project, pr);
    if (filter.commit.empty() && !reports.empty()) {
      filter.commit = Change(reports).commits().front().sha;
    }
    reports = without_other_cancellations(cache.database(), std::move(reports), pr, filter.commit);
    add_missing_jobs(cache, Change(reports), filter, may_wait, subject);
  }
  subject.commit = filter.commit;
  subject.considered = find_runs(cache.database(), filter, npos);
  subject.runs = runs_that_count(cache, subject.considered);
  drop_replaced_cancellations(cache, subject.runs);
  if (subject.runs.empty() &&
      std::ranges::none_of(subject.missing, &CheckSubject::Missing::is_awaited)) {
    throw Error(Error::Code::not_found, "no stored run matches, so there is nothing to check");
  }
  return subject;
}

}  // namespace

CheckSubject find_subject(ResultCache& cache, const CheckRequest& request) {
  return request.runs.empty() ? subject_of_change(cache, request.filter, request.may_wait)
                              : subject_of_runs(cache, request.runs);
}

std::vector<CountedRun> runs_that_count(ResultCache& cache, std::span<const RowId> runs) {
  std::vector<CountedRun> counted;
  std::set<const Shard*> seen;
  std::vector<RowId> without_commit;
  const auto add = [&](const Shard& shard) {
    std::ranges::move(shard.runs_that_count(), std::back_inserter(counted));
  };
  for (const RowId id : runs) {
    const Shard& shard = cache.shard_of(id);
    if (shard.run(id).fields.commit.empty()) {
      without_commit.push_back(id);
    } else if (seen.insert(&shard).second) {
      add(shard);
    }
  }
  // A pull request's runs that name no commit are treated as if all were at the same commit.
  for (const Shard& shard : Shard::partition(load_job_runs(cache.database(), without_commit))) {
    add(shard);
  }
  std::ranges::sort(counted, {}, &CountedRun::id);
  return counted;
}

}  // namespace faultline
