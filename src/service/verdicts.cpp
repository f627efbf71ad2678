#include "service/verdicts.h"

#include <map>
#include <set>

#include "faultline/error.h"
#include "normalise/signature.h"
#include "service/stored_history.h"
#include "store/failures.h"
#include "store/flakes.h"
#include "store/readings.h"
#include "verdict/known_errors.h"
#include "verdict/standing.h"

namespace faultline {
namespace {

bool is_xml(const LogReport& log) { return log.formats == std::vector<std::string>{"junit-xml"}; }

/// Holds the run's unlisted errors against the runs that excuse it, and the job's nearest on trunk.
/// Adds those runs to `used`.
std::vector<UnlistedError> find_new_errors(Connection& database, const StoredRun& run,
                                           std::span<const Judgement> judgements, History& history,
                                           const CustomRules& rules, std::set<RunId>& used) {
  std::vector<UnlistedError> errors = load_unlisted_errors(database, run.heading.id);
  std::set<std::string_view> unjudged_tests;  // any error of these is excused
  std::set<RunId> excusing;
  for (std::size_t i = 0; i < judgements.size(); ++i) {
    const auto& [verdict, sentence, runs] = judgements[i];
    if (verdict >= Verdict::quarantined) unjudged_tests.insert(run.report.failures[i].test);
    if (is_excused(verdict) && !runs.empty()) excusing.insert(runs.front());
  }
  std::erase_if(errors, [&](const UnlistedError& error) {
    return !error.test.empty() && unjudged_tests.contains(error.test);
  });
  if (errors.empty()) return errors;

  std::set<RunId> others;
  for (const RunId other : excusing) {
    for (const RunId part : runs_beside(database, other)) others.insert(part);
  }
  if (const JobResults* nearest = history.trunk(0)) {
    for (const JobRun& other : nearest->runs) others.insert(other.id);
  }
  KnownErrors known(
      [&](std::string_view text) { return sign({.text = std::string(text)}, rules).id; });
  for (const RunId other : others) {
    const LogReport log = load_run(database, other).report;
    std::vector<UnlistedError> theirs = load_unlisted_errors(database, other);
    for (ErrorText& listed : load_errors_outside_tests(database, other)) {
      theirs.push_back({.text = std::move(listed.title)});
    }
    known.add_run(theirs, log.outcome == Outcome::failed && !is_xml(log));
  }
  used.merge(others);
  return known.new_among(errors);
}

Gate::Evidence gather_evidence(Connection& database, const StoredRun& run,
                               const CustomRules& rules) {
  Gate::Evidence evidence;
  std::set<RunId> used{run.heading.id};
  if (!run.report.failures.empty() || run.report.outcome == Outcome::failed) {
    StoredHistory history(database, run, rules.policy);
    const std::vector<TestId> tests = load_failed_tests(database, run.heading.id);
    for (std::size_t i = 0; i < tests.size(); ++i) {
      evidence.judgements.push_back(judge(run.report.failures.at(i), tests[i], history));
    }
    if (run.report.outcome == Outcome::failed) {
      evidence.new_errors =
          find_new_errors(database, run, evidence.judgements, history, rules, used);
      evidence.whole_run = history.last_whole_run(is_xml(run.report));
    }
    used.insert(history.runs_used().begin(), history.runs_used().end());
  }
  std::ranges::copy_if(used, std::back_inserter(evidence.outdated),
                       [&](RunId other) { return is_outdated(database, other); });
  return evidence;
}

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

Gate check_runs(Connection& database, std::span<const RowId> runs, const CustomRules& rules) {
  Gate gate(rules.policy);
  for (const RowId id : runs) {
    const StoredRun run = load_whole_run(database, id);
    gate.add(id, run.heading.fields, run.report, gather_evidence(database, run, rules));
  }
  return gate;
}

std::vector<RowId> find_outdated_evidence(Connection& database, std::span<const RowId> runs,
                                          const CustomRules& rules) {
  std::set<RowId> outdated;
  for (const RowId id : runs) {
    const Gate::Evidence evidence = gather_evidence(database, load_whole_run(database, id), rules);
    outdated.insert(evidence.outdated.begin(), evidence.outdated.end());
  }
  return {outdated.begin(), outdated.end()};
}

}  // namespace faultline
