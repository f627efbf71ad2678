#include "outbox/github_events.h"

#include <spdlog/spdlog.h>
#include <map>
#include <memory>

#include "base/pattern.h"
#include "faultline/error.h"
#include "outbox/github_deliveries.h"
#include "outbox/github_diffs.h"
#include "outbox/github_jobs.h"
#include "outbox/github_owners.h"
#include "outbox/github_report.h"
#include "outbox/github_reruns.h"
#include "outbox/github_session.h"

namespace faultline {
namespace {

/// How long a finished delivery is kept, so that a repeated event is recognised. This is much
/// longer than GitHub offers to deliver an event again.
constexpr std::chrono::days delivery_retention(30);

/// The payload of a report that a person asked for, which is posted even if nothing has changed.
constexpr std::string_view asked_for = "asked for";

std::string store_log(GithubSession& session, const github::WorkflowRun& run,
                      const github::Job& job) {
  if (!job.has_run()) return "it was not run";
  if (session.find_stored(run, job)) return "it was stored before";
  Service& service = session.work.service;
  const FetchedJob fetched = fetch_job(session.repository, run, job, service.temporary_directory(),
                                       session.work.max_log_bytes);
  const RowId stored = service.ingest(fetched.log.descriptor(), fetched.fields).runs.front().run;
  request_diffs(session, stored);
  return "stored as run " + std::to_string(stored);
}

std::string process_job(GithubSession& session, const std::string& payload) {
  simdjson::dom::parser parser;
  const github::Job job = github::Job::from(parser.parse(payload));
  github::WorkflowRun run = session.repository.run_as_of(job.run_id, job.attempt);
  session.repository.complete(run);
  queue_owners_fetch(session, run);
  // The report is queued first, so that it is made even if storing the log fails. It cannot run
  // too early, since deliveries are carried out one at a time.
  if (queue_report(session, run)) session.active_runs.put(run.id, true);
  // A copy stands for its original, whose own event may have been lost.
  const github::Job* const original =
      job.attempt > 1 ? find_original(job, session.repository.jobs_of(run)) : nullptr;
  return store_log(session, run, original != nullptr ? *original : job);
}

std::string process_workflow_run(GithubSession& session, const std::string& payload) {
  simdjson::dom::parser parser;
  const auto run = github::WorkflowRun::from(parser.parse(payload), session.repository.name());
  // A run's start matters only to a check run, which must not stay green while it goes on.
  if (!run.is_completed && !session.work.options.checks) return "nothing waits for its start";
  return queue_report(session, run) ? "a report is queued" : "no report covers it";
}

std::string process_rerun(GithubSession& session, std::int64_t id) {
  github::WorkflowRun run = session.repository.run(id);
  session.repository.complete(run);
  queue_report(session, run);
  return request_rerun(session, run);
}

DeliveryResult carry_out(GithubSession& session, const Delivery& delivery) try {
  // Logs come first when requests are short: nothing can be judged without them.
  session.client.api().set_urgent(is_any_of(delivery.kind, {job_delivery, issue_delivery}));
  const std::string key(after(delivery.subject, "#"));
  if (delivery.kind == job_delivery) return process_job(session, delivery.payload);
  if (delivery.kind == workflow_delivery) return process_workflow_run(session, delivery.payload);
  if (delivery.kind == owners_delivery) return fetch_owners(session);
  if (delivery.kind == report_delivery) {
    if (delivery.payload == asked_for) session.check_runs.erase(key);
    return report_on_commit(session, key);
  }
  const std::int64_t number = to_number<std::int64_t>(key).value();
  if (delivery.kind == diffs_delivery) return fetch_missing_diffs(session, number);
  if (delivery.kind == rerun_delivery) return process_rerun(session, number);
  if (delivery.kind == comment_delivery) {
    return report_on_commit(session, session.repository.head_of_pull_request(number));
  }
  return follow_issue(session.work, session.repository, number, delivery.payload);
} catch (const github::RateLimited& limited) {
  return {limited.what(), limited.until};
}

/// The sessions of all repositories. A session is made for the first delivery about its repository.
class GithubSessions {
 public:
  explicit GithubSessions(GithubWork work) : work_(std::move(work)) {}

  GithubSession& session_for(const Delivery& delivery, const std::stop_token& stop) {
    const std::string name(before(delivery.subject, "#"));
    const auto warn = [](std::string_view why) { spdlog::warn("{}", why); };
    return sessions_.try_emplace(name, work_, name, warn, stop).first->second;
  }

 private:
  GithubWork work_;
  std::map<std::string, GithubSession> sessions_;
};

Json required_member(Json payload, std::string_view name) {
  Json member;
  if (payload[name].get(member) != simdjson::SUCCESS) {
    throw Error(Error::Code::invalid, concat({"the payload has no '", name, "'"}));
  }
  return member;
}

std::string_view required_commit(Json json) {
  static const Pattern hash("^[0-9a-f]{40,64}$");
  const std::string_view commit = text_at(json, "/head_sha");
  if (!hash.matches(commit)) throw Error(Error::Code::invalid, "the payload has no 'head_sha'");
  return commit;
}

}  // namespace

bool accept_github_event(Service& service, std::string_view event, Json payload) {
  const auto repository = [&] {
    return github::checked_repository_name(text_at(payload, "/repository/full_name"));
  };

  const std::string_view action = text_at(payload, "/action");
  if (event == "workflow_job" && action == "completed") {
    const github::Job job = github::Job::from(required_member(payload, "workflow_job"));
    const Delivery delivery = delivery_about(job_delivery, repository(), job.id, job.json);
    service.expire_deliveries({job_delivery, workflow_delivery, report_delivery, rerun_delivery,
                               comment_delivery, issue_delivery, diffs_delivery},
                              now() - delivery_retention);
    service.deliver_once({&delivery, 1});
    return true;
  }
  if (event == "workflow_run") {
    const Json run = required_member(payload, "workflow_run");
    // A first attempt has been announced as `requested` by then, which a re-run never is.
    if (action == "in_progress" && number_at(run, "/run_attempt") == 1) return false;
    required_commit(run);
    service.deliver_again(delivery_about(workflow_delivery, repository(),
                                         number_at(run, "/id").value_or(0), simdjson::minify(run)));
    return true;
  }
  if (event == "check_run" && action == "rerequested" &&
      text_at(payload, "/check_run/name") == github::CheckRun::name) {
    const std::string_view commit = required_commit(required_member(payload, "check_run"));
    service.deliver_again(
        delivery_about(report_delivery, repository(), commit, std::string(asked_for)));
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
  const DeliveryHandler handler = [sessions = std::make_shared<GithubSessions>(work)](
                                      const Delivery& delivery, const std::stop_token& stop) {
    return carry_out(sessions->session_for(delivery, stop), delivery);
  };
  return {{job_delivery, handler},   {workflow_delivery, handler}, {report_delivery, handler},
          {rerun_delivery, handler}, {comment_delivery, handler},  {issue_delivery, handler},
          {diffs_delivery, handler}, {owners_delivery, handler}};
}

}  // namespace faultline
