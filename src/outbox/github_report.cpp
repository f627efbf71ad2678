#include "outbox/github_report.h"

#include <algorithm>
#include <exception>
#include <set>

#include "base/crypto.h"
#include "base/markdown.h"
#include "faultline/error.h"
#include "outbox/github_deliveries.h"
#include "outbox/github_reruns.h"
#include "outbox/github_survey.h"
#include "outbox/links.h"
#include "parsers/rules/rule_book.h"
#include "report/check_markdown.h"
#include "service/history/stored_suspects.h"
#include "service/history/verdicts.h"
#include "service/owners/owner_finder.h"

namespace faultline {
namespace {

constexpr std::string_view comment_marker = "<!-- faultline -->\n";

struct CommitReport {
  /// Its summary is the comment's text too.
  github::CheckRun check;
  /// Whether it has something to say that is worth a first comment.
  bool has_findings = false;
};

/// Whether reports cover the run. A check run belongs to a commit, so it covers more than a
/// comment.
bool is_reported(const GithubWork& work, const github::WorkflowRun& run) {
  const GithubOptions& options = work.options;
  if (run.is_for_pull_request()) return options.comments || options.checks || options.reruns;
  return options.checks && is_any_of(run.event, {"push", "merge_group"}) &&
         !work.service.policy().is_trunk({.branch = run.branch});
}

std::string preamble_for(const std::string& commit, const CommitSurvey& survey) {
  constexpr std::size_t digits = 10;
  constexpr std::size_t max_sentences = 20;
  std::vector<std::string> sentences{"At " + code_span(clip(commit, digits)) + "."};
  if (survey.is_running) sentences.emplace_back("Some jobs are still running.");
  sentences.insert(sentences.end(), survey.doubts.begin(), survey.doubts.end());
  sentences.insert(sentences.end(), survey.notes.begin(), survey.notes.end());
  sentences.resize(std::min(sentences.size(), max_sentences));
  return joined(sentences, " ") + "\n\n";
}

std::string headline_for(const Gate& gate, const CommitSurvey& survey) {
  if (gate.result() != Gate::Result::passed) return headline_of(gate);
  if (!survey.doubts.empty()) return "Not every job has a result";
  return headline_of(gate) + (survey.is_running ? " so far" : "");
}

/// Marks the lines at which the failures that block were raised.
std::vector<github::CheckRun::Annotation> annotate(const Gate& gate, std::string_view repository) {
  std::vector<github::CheckRun::Annotation> annotations;
  for (const Gate::Group* group : gate.groups()) {
    if (is_excused(group->judgement.verdict)) continue;
    for (const Gate::Group::Example& example : group->examples) {
      const Failure& failure = example.failure;
      auto place = github::place_in_repository(failure.message.location, repository);
      if (!place) continue;
      annotations.push_back(
          {.place = *std::move(place),
           .title = failure.test.empty() ? example.job : failure.test,
           .message = concat({failure.message.text, "\n\n", group->judgement.sentence})});
    }
  }
  return annotations;
}

CommitReport judge_commit(const GithubWork& work, const RunFilter& filter,
                          const CommitSurvey& survey) {
  using enum github::CheckRun::State;
  // The survey knows which jobs are to come, so the gate need not guess from earlier commits.
  CustomRules rules = work.service.rules().book().custom();
  rules.policy.wait_for_jobs = {};
  const CheckRequest request{.filter = filter};
  const bool has_runs = !find_runs(*work.service.read(), filter, 1).empty();
  if (has_runs) work.service.update_evidence(request);
  const Store::Snapshot snapshot = work.service.read();
  const Check check =
      has_runs ? check_runs(*snapshot, request, rules) : Check{.gate = Gate(rules.policy)};

  OwnerFinder owners(*snapshot, work.service.owners());
  const CommentParts parts{
      .headline = headline_for(check.gate, survey),
      .preamble = preamble_for(filter.commit, survey),
      .link_to =
          [&](RunId run, LineNumber line) {
            return work.public_url.empty() ? load_heading(*snapshot, run).fields.url
                                           : link_to_line(work.public_url, run, line);
          },
      .changed_files = find_changed_files(*snapshot, check.gate),
      .owners_of = [&](const Problem& problem) { return owners.of_problem(problem.clusters); },
      .mentions = work.options.mentions_owners ? Mentions::on : Mentions::off};
  // A cancellation alone is no news to whoever caused it.
  CommitReport report{
      .check = {.commit = filter.commit,
                .title = parts.headline,
                .summary = to_markdown(check.gate, check.problems, parts)},
      .has_findings = !check.gate.groups().empty() || check.gate.result() == Gate::Result::failed};
  if (!survey.is_running) {
    const bool has_passed = check.gate.result() == Gate::Result::passed && survey.doubts.empty();
    report.check.state = has_passed ? success : failure;
    report.check.annotations = annotate(check.gate, filter.project);
  }
  return report;
}

void update_comment(GithubSession& session, std::int64_t pr, const CommitReport& report) {
  const std::string body = concat({comment_marker, report.check.summary});
  const std::string digest = sha256(body);
  github::Repository& repository = session.repository;
  if (session.comments.holds(pr, digest)) return;
  if (repository.head_of_pull_request(pr) != report.check.commit) return;

  const std::string& given_login = session.work.options.login;
  const auto existing = repository.find_comment(
      pr, given_login.empty() ? session.client.login() : given_login, comment_marker);
  session.comments.erase(pr);  // a request that fails may still have had its effect
  if (existing && existing->body != body) repository.edit_comment(existing->id, body);
  if (!existing && report.has_findings) repository.add_comment(pr, body);
  session.comments.put(pr, digest);
}

void update_check_run(GithubSession& session, const github::CheckRun& check) {
  const std::string digest = sha256(check.to_json());
  if (session.check_runs.holds(check.commit, digest)) return;
  session.check_runs.erase(check.commit);
  session.repository.post_check_run(check, session.client.login());
  session.check_runs.put(check.commit, digest);
}

/// Posts the check run and the comments. If GitHub refuses the first, the others are still posted.
void post_report(GithubSession& session, const std::set<std::int64_t>& pulls,
                 const CommitReport& report) {
  std::exception_ptr refusal;
  try {
    if (session.work.options.checks) update_check_run(session, report.check);
  } catch (const Error&) {
    refusal = std::current_exception();
  }
  if (session.work.options.comments) {
    for (const std::int64_t pr : pulls) update_comment(session, pr, report);
  }
  if (refusal) std::rethrow_exception(refusal);
}

/// Returns when to look again at a commit that is still running, if at all.
std::optional<Time> time_to_look_again(GithubSession& session,
                                       std::span<const github::WorkflowRun> runs) {
  constexpr int delays_until_run_ends = 20;
  constexpr std::chrono::minutes long_pause(15);
  constexpr std::chrono::days longest_run(1);
  bool may_end_soon = false;
  bool is_recent = false;
  for (const github::WorkflowRun& run : runs) {
    // GitHub marks a run as completed a little after its last job.
    const bool is_active = session.active_runs.erase(run.id);
    may_end_soon = may_end_soon || (is_active && !run.is_completed);
    is_recent = is_recent || run.started_at > now() - longest_run;
  }
  const std::chrono::seconds delay(session.work.options.delay_seconds);
  if (may_end_soon) return now() + delay * delays_until_run_ends;
  return is_recent ? std::optional(now() + long_pause) : std::nullopt;
}

}  // namespace

bool queue_report(GithubSession& session, const github::WorkflowRun& run) {
  if (!is_reported(session.work, run)) return false;
  Delivery report = delivery_about(report_delivery, session.repository.name(), run.commit);
  report.at += std::chrono::seconds(session.work.options.delay_seconds);
  session.work.service.deliver_again(report);
  return true;
}

DeliveryResult report_on_commit(GithubSession& session, const std::string& commit) {
  const GithubWork& work = session.work;
  std::vector<github::WorkflowRun> runs = session.repository.runs_at(commit);
  if (runs.empty()) throw Error(Error::Code::unavailable, "GitHub lists no run at the commit yet");
  std::erase_if(runs, [&](const github::WorkflowRun& run) { return !is_reported(work, run); });
  std::set<std::int64_t> pulls;
  for (github::WorkflowRun& run : runs) {
    session.repository.complete(run);
    if (run.pr) pulls.insert(*run.pr);
  }
  if (runs.empty() || (pulls.empty() && !work.options.checks)) return {"there is nothing to post"};

  RunFilter filter{.project = session.repository.name(), .commit = commit};
  if (pulls.size() == 1 && !work.options.checks) filter.pr = *pulls.begin();
  CommitSurvey survey = survey_commit(session, runs, filter.pr);
  if (work.options.reruns) consider_reruns(session, runs, survey);
  const CommitReport report = judge_commit(work, filter, survey);
  post_report(session, pulls, report);
  return {report.check.title, survey.is_running ? time_to_look_again(session, runs) : std::nullopt};
}

}  // namespace faultline
