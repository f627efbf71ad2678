#include "service/history/verdicts.h"

#include <map>
#include <set>

#include "model/alternatives.h"
#include "normalise/signature.h"
#include "service/history/stored_excerpt.h"
#include "service/history/stored_history.h"
#include "service/history/stored_problems.h"
#include "store/history/flakes.h"
#include "store/runs/failures.h"
#include "store/runs/readings.h"
#include "verdict/known_errors.h"
#include "verdict/standing.h"

namespace faultline {
namespace {

/// Collects the errors of other runs, to compare a run's unlisted errors with.
class ErrorComparison {
 public:
  ErrorComparison(Connection& database, const CustomRules& rules)
      : database_(database), known_([&rules](std::string_view text) {
          return make_signature({.text = std::string(text)}, rules).id;
        }) {}

  void add(const Shard& shard) {
    for (const JobRun& other : shard.runs()) {
      if (!added_.insert(other.id).second) continue;
      if (other.is_outdated) outdated_.insert(other.id);
      std::vector<UnlistedError> theirs = load_unlisted_errors(database_, other.id);
      for (ErrorText& listed : load_errors_outside_tests(database_, other.id)) {
        theirs.push_back({.text = std::move(listed.title)});
      }
      known_.add_run(theirs, other.outcome == Outcome::failed && !other.is_xml());
    }
  }

  const KnownErrors& known() const { return known_; }
  /// The runs that were added and that an older parser read.
  const std::set<RunId>& outdated() const { return outdated_; }

 private:
  Connection& database_;
  KnownErrors known_;
  std::set<RunId> added_;
  std::set<RunId> outdated_;
};

/// Returns the run's unlisted errors that occur neither in the runs that excuse its failures nor in
/// the job's nearest runs on trunk. Adds to `outdated` any compared run that an older parser read.
std::vector<UnlistedError> find_new_errors(ResultCache& cache, const StoredRun& run,
                                           std::span<const Judgement> judgements, History& history,
                                           const CustomRules& rules, std::set<RunId>& outdated) {
  std::set<std::string_view> unjudged_tests;  // any error of these is excused
  std::set<RunId> excusing;
  for (std::size_t i = 0; i < judgements.size(); ++i) {
    const auto& [verdict, sentence, runs] = judgements[i];
    if (!is_excused(verdict)) return {};  // the run blocks in any case
    if (verdict >= Verdict::quarantined) {
      unjudged_tests.insert(run.report.failures[i].test);
    } else if (!runs.empty()) {
      excusing.insert(runs.front());
    }
  }
  std::vector<UnlistedError> errors = load_unlisted_errors(cache.database(), run.heading.id);
  std::erase_if(errors, [&](const UnlistedError& error) {
    return !error.test.empty() && unjudged_tests.contains(error.test);
  });
  if (errors.empty()) return errors;

  ErrorComparison comparison(cache.database(), rules);
  for (const RunId other : excusing) comparison.add(cache.shard_of(other));
  // The other shards are loaded only if the shard of the same name leaves an error unexplained.
  if (!history.earlier_commits().empty()) {
    const CommitId nearest = history.earlier_commits().front();
    const auto add_trunk = [&](const std::optional<std::string>& name) {
      for (const Shard& shard :
           cache.trunk_job(run.heading.job_row, nearest, name).results.shards) {
        comparison.add(shard);
      }
    };
    add_trunk(run.heading.fields.job);
    if (!comparison.known().new_among(errors).empty()) add_trunk(std::nullopt);
  }
  outdated.insert(comparison.outdated().begin(), comparison.outdated().end());
  return comparison.known().new_among(errors);
}

Gate::Evidence gather_evidence(ResultCache& cache, const StoredRun& run, const CountedRun& counted,
                               const CustomRules& rules) {
  Gate::Evidence evidence{.has_later_try = counted.has_later_try};
  std::set<RunId> outdated;
  if (is_outdated(cache.database(), run.heading.id)) outdated.insert(run.heading.id);
  if (!run.report.failures.empty() || run.report.outcome == Outcome::failed) {
    StoredHistory history(cache, run.heading);
    const std::vector<TestId> tests = load_failed_tests(cache.database(), run.heading.id);
    for (std::int64_t i = 0; i < std::ssize(tests); ++i) {
      const auto pass = counted.passed_later.find(i);
      evidence.judgements.push_back(pass != counted.passed_later.end()
                                        ? Judgement{Verdict::tolerated,
                                                    "It passed when the job was run again.",
                                                    {pass->second}}
                                        : judge(run.report.failures.at(i), tests[i], history));
    }
    if (run.report.outcome == Outcome::failed) {
      evidence.new_errors =
          find_new_errors(cache, run, evidence.judgements, history, rules, outdated);
      evidence.whole_run = history.last_whole_run();
      evidence.unknown_base = history.unknown_base();
    }
    outdated.insert(history.outdated_runs().begin(), history.outdated_runs().end());
  }
  evidence.outdated.assign(outdated.begin(), outdated.end());
  return evidence;
}

}  // namespace

void update_flakes(Connection& database, RowId run) {
  if (!may_hold_flake(database, run)) return;
  const Shard shard(load_job_runs(database, runs_of_shard(database, run)));
  save_flakes(database, shard.runs(), shard.flakes());
}

std::vector<Judgement> judge_failures(ResultCache& cache, const RunHeading& run,
                                      std::span<const NumberedFailure> failures) {
  std::vector<Judgement> judgements;
  if (failures.empty()) return judgements;
  StoredHistory history(cache, run);
  const std::vector<TestId> tests = load_failed_tests(cache.database(), run.id);
  for (const auto& [ordinal, failure] : failures) {
    judgements.push_back(judge(*failure, tests.at(ordinal), history));
  }
  return judgements;
}

StoredRun load_whole_run(Connection& database, RowId id) {
  StoredRun run = load_run(database, id);
  run.report.failures = load_failures(database, id, {.limit = run.failure_count}).items;
  run.report.candidates = load_candidates(database, id);
  if (run.cause && is_uncertain(*run.cause)) {
    run.report.excerpt = load_excerpt(database, id, run.cause->line);
  }
  return run;
}

Check check_runs(Connection& database, const CheckRequest& request, const CustomRules& rules) {
  ResultCache cache(database, rules.policy);
  Check check{find_subject(cache, request), Gate(rules.policy)};
  std::vector<RowId> with_failures;
  for (const CountedRun& counted : check.subject.runs) {
    const StoredRun run = load_whole_run(database, counted.id);
    if (run.failure_count > 0) with_failures.push_back(counted.id);
    check.gate.add(counted.id, run.heading.fields, run.report,
                   gather_evidence(cache, run, counted, rules));
  }
  for (const auto& [job, is_awaited] : check.subject.missing) {
    check.gate.add_missing(job, check.subject.commit, is_awaited);
  }
  check.problems = load_problems(database, with_failures);
  return check;
}

std::vector<RowId> find_outdated_evidence(Connection& database, std::span<const RowId> runs,
                                          const CustomRules& rules) {
  ResultCache cache(database, rules.policy);
  std::set<RowId> outdated;
  for (const RowId id : runs) {
    const Gate::Evidence evidence =
        gather_evidence(cache, load_whole_run(database, id), {id}, rules);
    outdated.insert(evidence.outdated.begin(), evidence.outdated.end());
  }
  return {outdated.begin(), outdated.end()};
}

}  // namespace faultline
