#include "outbox/github_reruns.h"

#include <fmt/core.h>
#include <algorithm>

#include "outbox/github_deliveries.h"
#include "outbox/github_jobs.h"
#include "parsers/rules/rule_book.h"
#include "service/history/verdicts.h"

namespace faultline {
namespace {

/// The note of a delivery that started a re-run. It is stored, and is how a comment knows of one.
constexpr std::string_view rerun_note = "its failed jobs were started again";

bool has_verdict(const Gate& gate, std::initializer_list<Verdict> verdicts) {
  return std::ranges::any_of(gate.groups(), [&](const Gate::Group* group) {
    return std::ranges::find(verdicts, group->judgement.verdict) != verdicts.end();
  });
}

bool has_new_failure(Service& service, const RunFilter& filter) {
  const CheckRequest request{.filter = filter};
  service.update_evidence(request);
  return has_verdict(service.check(*service.read(), request).gate,
                     {Verdict::is_new, Verdict::unknown});
}

/// Whether the stored run failed, and only by outages and known flakes.
bool failed_by_chance(Service& service, RowId id) {
  using enum Verdict;
  // Tests that did not run, and outages that a policy does not excuse, are what a re-run is for.
  CustomRules rules = service.rules().book().custom();
  rules.policy.excuse_not_run = true;
  rules.policy.excuse_outages = true;
  const Store::Snapshot snapshot = service.read();
  const Gate gate = check_runs(*snapshot, {.runs = {id}}, rules).gate;
  if (!has_verdict(gate, {flaky, infrastructure}) ||
      has_verdict(gate, {is_new, unknown, broken_trunk, quarantined})) {
    return false;
  }
  if (gate.result() == Gate::Result::passed) return true;
  // A lost runner leaves a log that is cut off, or none, which the gate does not let through.
  const StoredRun run = load_whole_run(*snapshot, id);
  return run.report.unshown == 0 &&
         std::ranges::any_of(run.report.failures, [](const Failure& failure) {
           return states_lost_runner(failure.message.text);
         });
}

/// Whether the job seems to have been cancelled only because another had failed, as in a matrix.
bool is_stopped_by_failure(const github::Job& job, const StoredRun& stored, Time first_failure) {
  constexpr std::chrono::minutes time_to_stop(2);
  return stored.report.outcome == Outcome::unknown && job.completed_at >= first_failure &&
         job.completed_at <= first_failure + time_to_stop;
}

bool deserves_rerun(GithubSession& session, const github::WorkflowRun& run) {
  if (!run.pr || !run.is_completed || run.conclusion != "failure" || run.attempt != 1) return false;
  Service& service = session.work.service;
  const std::vector<github::Job>& jobs = session.repository.jobs_of(run);
  const std::optional<Time> first_failure = find_first_failure(jobs, run.attempt);
  if (!first_failure) return false;

  std::vector<RowId> failed;
  for (const github::Job& job : jobs) {
    if (is_any_of(job.conclusion, {"success", "skipped"})) continue;
    const std::optional<RowId> id = session.find_stored(run, job, run.pr);
    if (!id) return false;
    if (!is_stopped_by_failure(job, load_run(*service.read(), *id), *first_failure)) {
      failed.push_back(*id);
    }
  }
  if (failed.size() > session.work.options.rerun_limit) return false;
  // A new failure in any workflow calls for another commit, so a re-run would be wasted.
  const RunFilter commit{.project = session.repository.name(), .commit = run.commit, .pr = run.pr};
  return !has_new_failure(service, commit) &&
         std::ranges::all_of(failed, [&](RowId id) { return failed_by_chance(service, id); });
}

}  // namespace

void consider_reruns(GithubSession& session, std::span<const github::WorkflowRun> runs,
                     CommitSurvey& survey) {
  Service& service = session.work.service;
  for (const github::WorkflowRun& run : runs) {
    const Delivery wanted = delivery_about(rerun_delivery, session.repository.name(), run.id);
    const auto known = find_delivery(*service.read(), wanted.kind, wanted.subject);
    if (!known) {
      // Through a concurrency group, a re-run could cancel the run that took this one's place.
      if (is_superseded(run, runs)) continue;
      if (survey.lacks_failed_job || !deserves_rerun(session, run)) continue;
      service.deliver_once({&wanted, 1});
      survey.is_running = true;
    } else if (known->state == Delivery::pending) {
      survey.is_running = true;
    } else if (known->state == Delivery::failed) {
      survey.notes.push_back(
          fmt::format("GitHub refused to run {} again.", describe_workflow(run)));
    } else if (known->note == rerun_note) {
      // GitHub may list the old attempt for a moment longer.
      survey.is_running = survey.is_running || run.attempt == 1;
      survey.notes.push_back(fmt::format(
          "faultline re-ran the failed jobs of {} once, since they met only outages and known flakes.",
          describe_workflow(run)));
    }
  }
}

std::string request_rerun(GithubSession& session, const github::WorkflowRun& run) {
  if (!session.work.options.reruns) return "re-runs are off";
  if (!run.pr || !deserves_rerun(session, run)) return "it no longer calls for a re-run";
  // Through a concurrency group, a re-run at an older commit could cancel the latest one's jobs.
  if (!session.repository.is_open_at(*run.pr, run.commit)) {
    return "its pull request has moved on or is closed";
  }
  session.repository.rerun_failed_jobs(run.id);
  return std::string(rerun_note);
}

}  // namespace faultline
