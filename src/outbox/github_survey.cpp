#include "outbox/github_survey.h"

#include <fmt/core.h>
#include <algorithm>

#include "base/markdown.h"
#include "outbox/github_deliveries.h"
#include "outbox/github_jobs.h"

namespace faultline {
namespace {

/// Returns a sentence on the work that a finished run left undone, or "" if it left none.
std::string describe_undone_work(const github::WorkflowRun& run, std::span<const github::Job> jobs,
                                 const Policy& policy) {
  if (is_any_of(run.conclusion, {"success", "skipped", "neutral"})) return "";
  const std::optional<Time> first_failure = find_first_failure(jobs, run.attempt);
  if (run.conclusion != "failure" || !first_failure) {
    return fmt::format("GitHub gives {} the result {}.", describe_workflow(run),
                       code_span(run.conclusion));
  }
  // GitHub does not say why it skipped a job, so any that may have needed a failed one counts.
  const auto skipped = std::ranges::count_if(jobs, [&](const github::Job& job) {
    return job.attempt == run.attempt && job.conclusion == "skipped" &&
           job.completed_at.value_or(Time::max()) >= *first_failure;
  });
  if (skipped == 0 || policy.excuse_not_run) return "";
  return fmt::format("After a failure, {} skipped {}.", describe_workflow(run),
                     counted(skipped, "job"));
}

/// Whether a job that is not stored is on its way. Queues it if its event never came.
bool await_job(GithubSession& session, const github::Job& job) {
  Service& service = session.work.service;
  const Delivery wanted = delivery_about(job_delivery, session.repository.name(), job.id, job.json);
  const std::optional<Delivery> known = find_delivery(*service.read(), wanted.kind, wanted.subject);
  if (!known) service.deliver_once({&wanted, 1});
  return !known || known->state == Delivery::pending;
}

}  // namespace

bool is_superseded(const github::WorkflowRun& run, std::span<const github::WorkflowRun> runs) {
  return std::ranges::any_of(runs, [&](const github::WorkflowRun& other) {
    return other.id > run.id && other.workflow_id == run.workflow_id && other.event == run.event &&
           other.conclusion != "skipped";
  });
}

std::string describe_workflow(const github::WorkflowRun& run) {
  return run.workflow.empty() ? "a workflow" : "the workflow " + code_span(run.workflow);
}

CommitSurvey survey_commit(GithubSession& session, std::span<const github::WorkflowRun> runs,
                           std::optional<std::int64_t> pr) {
  CommitSurvey survey;
  std::size_t unread = 0;
  bool is_failure_unread = false;
  for (const github::WorkflowRun& run : runs) {
    survey.is_running = survey.is_running || !run.is_completed;
    if (!run.is_completed) continue;
    const std::vector<github::Job>& jobs = session.repository.jobs_of(run);
    const auto is_running = [](const github::Job& job) { return job.conclusion.empty(); };
    survey.is_running = survey.is_running || std::ranges::any_of(jobs, is_running);
    for (const github::Job& job : jobs_that_ran(jobs)) {
      if (session.find_stored(run, job, pr)) continue;
      const bool has_passed = job.conclusion == "success";
      survey.lacks_failed_job = survey.lacks_failed_job || !has_passed;
      if (await_job(session, job)) {
        survey.is_running = true;
      } else {
        ++unread;
        is_failure_unread = is_failure_unread || !has_passed;
      }
    }
    std::string undone = describe_undone_work(run, jobs, session.work.service.policy());
    if (!undone.empty() && !is_superseded(run, runs)) survey.doubts.push_back(std::move(undone));
  }
  if (unread > 0) {
    (is_failure_unread ? survey.doubts : survey.notes)
        .push_back(fmt::format("The log of {} could not be read.", counted(unread, "job")));
  }
  return survey;
}

}  // namespace faultline
