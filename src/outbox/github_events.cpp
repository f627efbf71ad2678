#include "outbox/github_events.h"

#include <spdlog/spdlog.h>

#include "faultline/error.h"
#include "outbox/github_deliveries.h"
#include "outbox/github_jobs.h"
#include "store/runs/runs.h"

namespace faultline {
namespace {

/// Jobs that end together share one edit, which spares the rate limit.
constexpr std::chrono::seconds comment_delay(3);
/// How long a finished delivery is kept, so that a repeated event is recognised. This is much
/// longer than GitHub offers to deliver an event again.
constexpr std::chrono::days delivery_retention(30);

void queue_comment(const GithubWork& work, const github::Repository& repository,
                   const github::WorkflowRun& run) {
  if (!work.options.comments || !run.pr) return;
  Delivery comment = delivery_about(comment_delivery, repository.name(), *run.pr);
  comment.at += comment_delay;
  work.service.deliver_again(comment);
}

std::string store_log(const GithubWork& work, github::Repository& repository,
                      const github::WorkflowRun& run, const github::Job& job) {
  if (!job.has_log()) return "it was not run";
  const RunFilter same_job{.project = repository.name(), .commit = run.commit, .url = job.url};
  if (!job.url.empty() && !find_runs(*work.service.read(), same_job, 1).empty()) {
    return "it was stored before";
  }
  try {
    const std::optional<FetchedJob> fetched =
        fetch_job(repository, run, job, work.service.temporary_directory(), work.max_log_bytes);
    if (!fetched) return "it was cancelled before anything failed";
    return "stored as run " +
           std::to_string(
               work.service.ingest(fetched->log.descriptor(), fetched->fields).runs.front().run);
  } catch (const Error& error) {
    // A log may be missing for a while after its job has ended.
    throw error.code() == Error::Code::not_found ? Error(Error::Code::unavailable, error.what())
                                                 : error;
  }
}

std::string process_job(const GithubWork& work, github::Repository& repository,
                        const std::string& payload) {
  simdjson::dom::parser parser;
  const github::Job job = github::Job::from(parser.parse(payload));
  github::WorkflowRun run = repository.run(job.run_id);
  repository.find_pull_request(run);
  // The comment is queued first, so that it is updated even if storing the log fails. It cannot run
  // too early, since deliveries are carried out one at a time.
  queue_comment(work, repository, run);
  return store_log(work, repository, run, job);
}

}  // namespace

bool accept_github_event(Service& service, std::string_view event, Json payload) {
  const auto repository = [&] {
    return github::checked_repository_name(text_at(payload, "/repository/full_name"));
  };

  if (event == "workflow_job" && text_at(payload, "/action") == "completed") {
    Json described;
    if (payload["workflow_job"].get(described) != simdjson::SUCCESS) {
      throw Error(Error::Code::invalid, "the payload has no 'workflow_job'");
    }
    const github::Job job = github::Job::from(described);
    const Delivery delivery = delivery_about(job_delivery, repository(), job.id, job.json);
    service.expire_deliveries({job_delivery, comment_delivery, issue_delivery},
                              now() - delivery_retention);
    service.deliver_once({&delivery, 1});
    return true;
  }
  if (event == "issues" && (is_disabling(text_at(payload, "/issue/title")) ||
                            is_disabling(text_at(payload, "/changes/title/from")))) {
    const auto number = number_at(payload, "/issue/number");
    const std::string url(text_at(payload, "/issue/html_url"));
    if (!number || !is_web_link(url)) {
      throw Error(Error::Code::invalid, "the issue has no 'number' or no 'html_url'");
    }
    const Delivery delivery = delivery_about(issue_delivery, repository(), *number, url);
    service.deliver_again(delivery);
    return true;
  }
  return false;
}

DeliveryHandlers github_handlers(const GithubWork& work) {
  const DeliveryHandler handler = [work](const Delivery& delivery, const std::stop_token& stop) {
    github::Api api(
        work.options.account, [](std::string_view why) { spdlog::warn("{}", why); }, stop);
    github::Repository repository(api, before(delivery.subject, "#"));
    const std::int64_t number = to_number<std::int64_t>(after(delivery.subject, "#")).value();
    if (delivery.kind == job_delivery) return process_job(work, repository, delivery.payload);
    if (delivery.kind == issue_delivery) {
      return follow_issue(work.service, repository, number, delivery.payload);
    }
    return work.options.comments ? update_comment(work, api, repository, number)
                                 : "comments are off";
  };
  return {{job_delivery, handler}, {comment_delivery, handler}, {issue_delivery, handler}};
}

}  // namespace faultline
