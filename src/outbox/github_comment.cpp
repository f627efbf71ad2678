#include <fmt/core.h>

#include "base/markdown.h"
#include "faultline/error.h"
#include "outbox/github_deliveries.h"
#include "outbox/links.h"
#include "report/check_markdown.h"
#include "service/history/verdicts.h"

namespace faultline {
namespace {

constexpr std::string_view marker = "<!-- faultline -->\n";

/// Counts the commit's jobs that have no stored result, by reason.
struct Unreported {
  std::size_t running = 0;
  std::size_t unreadable = 0;
  std::size_t cancelled = 0;
};

/// Counts the jobs with no result, and queues any finished job whose webhook never came.
Unreported count_unreported(Service& service, github::Repository& repository,
                            const std::string& commit) {
  Unreported counts;
  for (const github::WorkflowRun& run : repository.runs_at(commit)) {
    if (!run.is_for_pull_request()) continue;
    for (const github::Job& job :
         repository.jobs_of(run.id, github::Repository::Attempts::latest)) {
      const Delivery wanted = delivery_about(job_delivery, repository.name(), job.id, job.json);
      const std::optional<Delivery> known =
          find_delivery(*service.read(), wanted.kind, wanted.subject);
      // A pass in a later attempt may be only a copy of an earlier one, and have no event.
      const bool is_missed =
          !known && job.has_log() && (job.attempt == 1 || job.conclusion != "success");
      if (is_missed) service.deliver_once({&wanted, 1});
      if (job.conclusion.empty() || is_missed || (known && known->state == Delivery::pending)) {
        ++counts.running;
      } else if (known && known->state == Delivery::failed) {
        ++counts.unreadable;
      } else if (job.conclusion == "cancelled") {
        ++counts.cancelled;
      }
    }
  }
  return counts;
}

std::string preamble_for(const std::string& commit, const Unreported& counts) {
  constexpr std::size_t digits = 10;
  std::string text = "At " + code_span(clip(commit, digits)) + ".";
  if (counts.running > 0) text += fmt::format(" {} still running.", counted(counts.running, "job"));
  if (counts.cancelled > 0) text += fmt::format(" {} cancelled.", counted(counts.cancelled, "job"));
  if (counts.unreadable > 0) {
    text += fmt::format(" The log of {} could not be read.", counted(counts.unreadable, "job"));
  }
  return text + "\n\n";
}

std::string own_login(const GithubWork& work, github::Api& api) try {
  return work.options.login.empty() ? std::string(text_at(api.get("/user"), "/login"))
                                    : work.options.login;
} catch (const Error& error) {
  throw Error(error.code(), concat({error.what(), "; an app's token needs --github-login"}));
}

}  // namespace

std::string update_comment(const GithubWork& work, github::Api& api, github::Repository& repository,
                           std::int64_t pr) {
  const RunFilter latest{
      .project = repository.name(), .commit = repository.head_of_pull_request(pr), .pr = pr};
  if (latest.commit.empty() || find_runs(*work.service.read(), latest, 1).empty()) {
    return "its latest commit has no result yet";
  }

  const Unreported unreported = count_unreported(work.service, repository, latest.commit);
  CommentParts parts{.preamble = preamble_for(latest.commit, unreported)};
  std::string body;
  bool has_failure = false;
  // GitHub lists the commit's jobs, so a job that it does not list will never report.
  const CheckRequest request{
      .filter = latest,
      .may_wait = unreported.running + unreported.unreadable + unreported.cancelled > 0};
  work.service.update_evidence(request);
  {
    const Store::Snapshot snapshot = work.service.read();
    const auto [subject, gate, problems] = work.service.check(*snapshot, request);
    parts.headline = headline_of(gate);
    parts.link_to = [&](RunId run, LineNumber line) {
      return work.public_url.empty() ? load_heading(*snapshot, run).fields.url
                                     : link_to_line(work.public_url, run, line);
    };
    body = concat({marker, to_markdown(gate, problems, parts)});
    has_failure = gate.has_findings();
  }

  const auto existing = repository.find_comment(pr, own_login(work, api), marker);
  if (!existing && !has_failure) return "nothing has failed";
  if (existing && existing->body == body) return "it is up to date";
  if (existing) {
    repository.edit_comment(existing->id, body);
  } else {
    repository.add_comment(pr, body);
  }
  return parts.headline;
}

}  // namespace faultline
