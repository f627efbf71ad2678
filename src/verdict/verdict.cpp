#include "verdict/verdict.h"

#include <fmt/core.h>
#include <array>

#include "model/text.h"
#include "verdict/standing.h"

namespace faultline {
namespace {

constexpr std::int64_t attempts_that_are_no_flake = 3;

struct TrunkStanding {
  Standing standing;
  std::string_view commit;
  const JobResults* job = nullptr;
};

TrunkStanding nearest_result(Symptom symptom, History& history) {
  constexpr std::size_t short_sha = 12;
  for (std::size_t steps = 0; history.trunk(steps) != nullptr; ++steps) {
    const JobResults& job = *history.trunk(steps);
    const Standing standing = standing_of(symptom, job);
    if (standing.state != Standing::State::no_result) {
      return {standing, clip(job.commit, short_sha), &job};
    }
  }
  return {};
}

/// Why history cannot tell that another failure is this one; empty if it can.
std::string_view obstacle_to_comparing(const Failure& failure) {
  if (failure.cluster == 0) return "The log gives no message to compare.";
  if (failure.confidence == Confidence::low || states_exit_status(failure.message.headline())) {
    return "The log says only that a command failed, which any problem could cause.";
  }
  return {};
}

Judgement unexcused(std::string sentence, RunId run, History& history) {
  if (history.any_trunk_run() == 0) {
    return {Verdict::unknown,
            "This job has not run on trunk, so there is nothing to compare with."};
  }
  return {Verdict::is_new, std::move(sentence), {run != 0 ? run : history.any_trunk_run()}};
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 7> names{
      "new", "unknown", "broken-trunk", "flaky", "infrastructure", "quarantined", "tolerated"};
  return names.at(std::size_t(verdict));
}

Judgement judge(const Failure& failure, TestId test, History& history) {
  if (failure.flaky) return {Verdict::tolerated, "It passed on a retry in this run."};
  if (failure.tolerated || history.run_passed()) {
    return {Verdict::tolerated, "The job allows it to fail."};
  }
  if (const Quarantine* quarantine = history.quarantine_of(failure)) {
    return {Verdict::quarantined,
            fmt::format("Quarantine {} covers it until {}: {}", quarantine->id,
                        before(format_time(quarantine->expires_at), "T"), quarantine->reason)};
  }
  if (const std::string_view obstacle = obstacle_to_comparing(failure); !obstacle.empty()) {
    return unexcused(std::string(obstacle), 0, history);
  }

  const Symptom symptom{test, failure.cluster};
  const auto [trunk, commit, job] = nearest_result(symptom, history);
  const bool is_broken_elsewhere =
      trunk.state == Standing::State::broken &&
      !is_broken_in_scope(symptom, failure, *job,
                          [&]() -> const JobRun& { return history.own_run(); });
  if (trunk.state == Standing::State::broken && !is_broken_elsewhere) {
    return {Verdict::broken_trunk,
            fmt::format("The job fails in the same way on trunk, at {}.", commit),
            {trunk.run}};
  }

  const bool is_infrastructure = failure.kind == Kind::infrastructure && !failure.inferred;
  const std::optional<Flake> flake =
      is_infrastructure && test == 0 ? std::nullopt : history.flake_of(symptom);
  if (flake) {
    if (const auto attempts = failed_attempts(symptom, history.own_commit());
        attempts >= attempts_that_are_no_flake) {
      return {Verdict::is_new,
              fmt::format("It is a known flake, but has failed {} attempts running on this commit.",
                          attempts),
              {flake->run}};
    }
    Judgement flaky{Verdict::flaky,
                    "It lately failed in the same way and then passed, on one commit elsewhere.",
                    {flake->run}};
    if (flake->passed_run != flake->run) flaky.runs.push_back(flake->passed_run);
    return flaky;
  }
  if (is_infrastructure) {
    return {Verdict::infrastructure, "The runner, the network or the disk failed."};
  }

  if (is_broken_elsewhere) {
    return unexcused(
        fmt::format("Trunk fails in this way at {}, but not in \"{}\".", commit, failure.scope),
        trunk.run, history);
  }
  if (trunk.state == Standing::State::no_result) {
    return unexcused("Trunk has no result for it at or before the base.", 0, history);
  }
  return unexcused(fmt::format("It does not fail in this way on trunk, at {}.", commit), trunk.run,
                   history);
}

}  // namespace faultline
