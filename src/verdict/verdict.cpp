#include "verdict/verdict.h"

#include <fmt/core.h>
#include <array>

#include "base/text.h"
#include "model/git_names.h"
#include "model/test_names.h"
#include "verdict/trunk_search.h"

namespace faultline {
namespace {

/// A known flake that fails this many tries at one commit, and passes none, is taken to be new.
constexpr std::int64_t tries_that_are_no_flake = 3;

/// Why history cannot tell that another failure is this one; empty if it can.
std::string_view obstacle_to_comparing(const Failure& failure) {
  if (failure.cluster == 0) return "The log gives no message to compare.";
  if (failure.confidence == Confidence::low || states_exit_status(failure.message.headline())) {
    return "The log says only that a command failed, which any problem could cause.";
  }
  return {};
}

/// The verdict `new`, citing `run` or, if that is 0, any trunk run; or `unknown` if there is none.
Judgement unexcused(std::string sentence, RunId run, History& history) {
  if (history.any_trunk_run() == 0) {
    return {Verdict::unknown,
            "This job has not run on trunk, so there is nothing to compare with."};
  }
  return {Verdict::is_new, std::move(sentence), {run != 0 ? run : history.any_trunk_run()}};
}

/// Judges one failure by what trunk and other changes show.
class HistoryCheck {
 public:
  HistoryCheck(const Failure& failure, TestId test, History& history)
      : failure_(failure),
        symptom_{test, failure.cluster},
        history_(history),
        trunk_(find_nearest_result(symptom_, history)) {}

  Judgement run() {
    if (is_broken() && difference_from(*trunk_.job).empty()) return broken_trunk();
    if (!is_broken()) sibling_ = find_broken_sibling(symptom_, history_);
    if (sibling_ && sibling_->sibling.is_shard &&
        difference_from(*sibling_->sibling.results).empty()) {
      return {Verdict::broken_trunk,
              fmt::format("It fails in the same way on trunk, at {}, in the shard \"{}\".",
                          short_commit(sibling_->sibling.results->commit), sibling_->sibling.name),
              {sibling_->run}};
    }
    const bool is_outage = failure_.kind == Kind::infrastructure && !failure_.inferred;
    if (!is_outage || symptom_.test != 0) {
      if (const std::optional<Flake> flake = history_.flake_of(symptom_)) {
        return judge_flake(*flake);
      }
    }
    if (is_outage) return {Verdict::infrastructure, "The runner, the network or the disk failed."};

    Judgement judgement = unexcused(describe_trunk(), trunk_.standing.run, history_);
    if (!is_broken()) add_similar_failures(judgement);
    return judgement;
  }

 private:
  bool is_broken() const { return trunk_.standing.state == Standing::State::broken; }
  std::string_view commit() const { return short_commit(trunk_.job->commit); }

  /// How this failure goes beyond the same one in `job`; empty if it does not.
  std::string difference_from(const JobResults& job) const {
    const JobRun& own = history_.own_run();
    if (!is_broken_in_scope(symptom_, failure_, job, own)) {
      return fmt::format("not in \"{}\"", failure_.scope);
    }
    if (fails_more_variants(symptom_, job, own) &&
        test_key(failure_.test) != dotted_name(failure_.test)) {
      return "for fewer of the test's parameters";
    }
    const std::string_view file = source_file_in(failure_.message.location);
    const bool is_finding = symptom_.test == 0 && !file.empty() &&
                            (failure_.kind == Kind::build || failure_.kind == Kind::lint);
    if (is_finding && is_more_frequent_in_file(symptom_, file, job, own)) {
      return concat({"not as often in ", file});
    }
    return {};
  }

  Judgement broken_trunk() const {
    Judgement judgement{Verdict::broken_trunk,
                        fmt::format("The job fails in the same way on trunk, at {}.", commit()),
                        {trunk_.standing.run}};
    if (!history_.unknown_base().empty()) {
      judgement.sentence +=
          fmt::format(" No run is known at the base, {}.", short_commit(history_.unknown_base()));
    } else if (const auto fix =
                   history_.is_on_trunk() ? std::nullopt : find_fix(symptom_, trunk_, history_)) {
      judgement.sentence += fmt::format(" It was fixed on {} at {}: rebase.",
                                        fix->job->shards.front().runs().front().fields.branch,
                                        short_commit(fix->job->commit));
      judgement.runs.push_back(fix->standing.run);
    }
    return judgement;
  }

  Judgement judge_flake(const Flake& flake) const {
    const std::int64_t tries = history_.own_shard().count_failed_tries(symptom_);
    if (tries >= tries_that_are_no_flake) {
      return {Verdict::is_new,
              fmt::format("It is a known flake, but has failed {} attempts running on this commit.",
                          tries),
              {flake.run}};
    }
    Judgement flaky{Verdict::flaky,
                    "It lately failed in the same way and then passed, on one commit elsewhere.",
                    {flake.run}};
    if (flake.passed_run != flake.run) flaky.runs.push_back(flake.passed_run);
    return flaky;
  }

  std::string describe_trunk() const {
    if (trunk_.job == nullptr) return "Trunk has no result for it at or before the base.";
    if (!is_broken()) return fmt::format("It does not fail in this way on trunk, at {}.", commit());
    return fmt::format("Trunk fails in this way at {}, but {}.", commit(),
                       difference_from(*trunk_.job));
  }

  /// Adds what a person would want to know, and what is too weak to excuse the failure.
  void add_similar_failures(Judgement& judgement) const {
    const auto cite = [&](RunId run) {
      if (std::ranges::find(judgement.runs, run) == judgement.runs.end()) {
        judgement.runs.push_back(run);
      }
    };
    if (sibling_) {
      judgement.sentence += fmt::format(
          " It does in the job \"{}\"; if that is a shard of this one, set job_variants.",
          sibling_->sibling.name);
      cite(sibling_->run);
      return;
    }
    const std::span<const RunId> recent = history_.recent_trunk_failures(symptom_.cluster);
    if (recent.empty()) return;
    std::string runs;
    for (const RunId run : recent) {
      extend(runs, ", ", std::to_string(run));
      cite(run);
    }
    judgement.sentence += fmt::format(" Its cluster has failed on trunk lately, in {} {}.",
                                      recent.size() == 1 ? "run" : "runs", runs);
    const std::size_t times = recent.size() > 1 ? count_one_commit_failures(symptom_, history_) : 0;
    if (times > 1) {
      judgement.sentence += fmt::format(
          " It failed there and passed at the next commit {} times, so it may be flaky.", times);
    }
  }

  const Failure& failure_;
  Symptom symptom_;
  History& history_;
  TrunkResult trunk_;
  std::optional<SiblingResult> sibling_;
};

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{
      "new", "unknown", "broken-trunk", "flaky", "infrastructure", "quarantined", "tolerated"};
  return names.at(std::size_t(verdict));
}

Judgement judge(const Failure& failure, TestId test, History& history) {
  if (failure.flaky) return {Verdict::tolerated, "It passed on a retry in this run."};
  if (failure.tolerated || history.own_run().outcome == Outcome::passed) {
    return {Verdict::tolerated, "The job allows it to fail."};
  }
  if (const Quarantine* quarantine = history.quarantine_of(failure)) {
    return {Verdict::quarantined,
            fmt::format("Quarantine {} covers it until {}: {}", quarantine->id,
                        before(format_time(quarantine->expires_at), "T"), quarantine->reason)};
  }
  if (const std::string_view obstacle = obstacle_to_comparing(failure); !obstacle.empty()) {
    return unexcused(std::string(obstacle), /*run=*/0, history);
  }
  return HistoryCheck(failure, test, history).run();
}

}  // namespace faultline
