// The seeded simulation behind the figures in docs/changes.md. Each job has 20 tests, gets three
// commits a day, and is searched for changes every night.
#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "tests/unit/trend/simulated_job.h"

namespace faultline {

constexpr std::size_t simulated_tests = 20;
constexpr std::size_t commits_per_night = 3;

/// How a job's results vary while its tests stay the same.
struct Scenario {
  std::string_view name;
  /// The deviation of a duration's logarithm.
  double noise = 0.1;
  /// The share of durations that are multiplied by a factor with a Pareto tail and no mean.
  double outliers = 0;
  /// The share of a duration's noise that carries over to the next commit.
  double carry_over = 0;
  /// The share of runs that get a machine at half the speed.
  double slow_machines = 0;
  /// From this commit on, all machines run at half the speed.
  std::size_t machines_slow_from = SIZE_MAX;
  double flake_rate = 0;
  /// Flakes before this commit are not retried, and so show only as failures.
  std::size_t retries_from = 0;
  /// The chance that a commit breaks a test for the next 15.
  double breakages = 0;
  SimulatedJob::Printing printing;
};

inline std::vector<Scenario> steady_scenarios() {
  return {
      {.name = "Durations vary by 10%"},
      {.name = "Durations vary by 50%, and one in ten is an outlier",
       .noise = 0.5,
       .outliers = 0.1},
      {.name = "Durations vary by 20%, and half of that carries over",
       .noise = 0.2,
       .carry_over = 0.5},
      {.name = "Durations are rounded to seconds", .noise = 0.3, .printing = {1000}},
      {.name = "Half of the machines are twice as slow", .slow_machines = 0.5},
      {.name = "All machines become twice as slow", .machines_slow_from = 60},
      {.name = "Only the five slowest tests are timed", .noise = 0.3, .printing = {10, 5}},
      {.name = "Flakes at 2% of commits", .flake_rate = 0.02, .printing = {.timed = 0}},
      {.name = "Flakes at 30% of commits", .flake_rate = 0.3, .printing = {.timed = 0}},
      {.name = "Flakes at 10%, breakages, and inferred passes",
       .flake_rate = 0.1,
       .breakages = 0.005,
       .printing = {.timed = 0, .is_verbose = false}},
      {.name = "Flakes at 20%, and retries begin",
       .flake_rate = 0.2,
       .retries_from = 60,
       .printing = {.timed = 0}},
  };
}

/// What happens to test 1 at some commit.
struct PlantedChange {
  std::size_t commit = SIZE_MAX;
  double duration_factor = 1;
  double added_flake_rate = 0;
};

/// The tests of one job. They take from 0.2 to 5 seconds, and every fourth only waits, so that the
/// machine's speed does not affect it.
class SimulatedSuite {
 public:
  SimulatedSuite(const Scenario& scenario, PlantedChange planted, std::uint64_t seed)
      : scenario_(scenario), planted_(planted), chance_(seed), tests_(simulated_tests) {
    for (State& test : tests_) test.usual_ms = 200 * std::pow(25, chance_.uniform());
  }

  SimulatedJob::Attempt operator()(std::size_t test, std::size_t commit) {
    if (test == 1) {
      const bool is_slow = chance_.happens(scenario_.slow_machines);
      machine_ = is_slow || commit >= scenario_.machines_slow_from ? 2 : 1;
    }
    const PlantedChange change =
        test == 1 && commit >= planted_.commit ? planted_ : PlantedChange{};
    State& state = tests_[test - 1];
    if (chance_.happens(scenario_.breakages)) state.broken_until = commit + 15;
    if (commit < state.broken_until) return {.outcome = TrendOutcome::failed};
    if (chance_.happens(scenario_.flake_rate + change.added_flake_rate)) {
      const bool is_retried = commit >= scenario_.retries_from;
      return {.outcome = is_retried ? TrendOutcome::flaked : TrendOutcome::failed_like_flake};
    }
    const double kept = scenario_.carry_over;
    state.noise =
        std::pow(state.noise, kept) * chance_.factor(scenario_.noise * std::sqrt(1 - kept * kept));
    const double outlier = chance_.happens(scenario_.outliers) ? 1 / chance_.uniform() : 1;
    const double machine = test % 4 == 0 ? 1 : machine_;
    return {state.usual_ms * state.noise * outlier * machine * change.duration_factor};
  }

 private:
  struct State {
    double usual_ms = 0;
    double noise = 1;
    std::size_t broken_until = 0;
  };

  Scenario scenario_;
  PlantedChange planted_;
  Chance chance_;
  std::vector<State> tests_;
  double machine_ = 1;
};

/// Counts the tests of one job that are said to have changed on any of the nights.
inline std::size_t count_false_alarms(const Scenario& scenario, std::size_t nights,
                                      std::uint64_t seed) {
  SimulatedSuite suite(scenario, {}, seed);
  SimulatedJob job(simulated_tests, scenario.printing);
  std::set<std::int64_t> tests;
  for (std::size_t night = 0; night < nights; ++night) {
    job.add_commits(commits_per_night, std::ref(suite));
    for (const PlacedChange& found : job.trends().changes) {
      if (found.test != 0) tests.insert(found.test);
    }
  }
  return tests.size();
}

struct Detection {
  /// How many commits had the change on the night that it was first reported.
  std::size_t delay = 0;
  /// The size of the range that was reported then, and whether the change was in it.
  std::size_t range = 0;
  bool is_in_range = false;
};

/// Returns nothing if the change is not found within 100 nights.
inline std::optional<Detection> detect(const Scenario& scenario, PlantedChange planted,
                                       std::uint64_t seed) {
  constexpr std::size_t max_nights = 100;
  SimulatedSuite suite(scenario, planted, seed);
  SimulatedJob job(simulated_tests, scenario.printing);
  // The change may come with any commit of a day.
  job.add_commits(planted.commit - seed % commits_per_night, std::ref(suite));
  for (std::size_t night = 0; night < max_nights; ++night) {
    job.add_commits(commits_per_night, std::ref(suite));
    for (const auto& [change, last_before, first_after, test] : job.trends().changes) {
      if (test != 1 || !change.is_rise) continue;
      return Detection{job.commits() - planted.commit, first_after - last_before,
                       last_before < planted.commit && planted.commit <= first_after};
    }
  }
  return std::nullopt;
}

}  // namespace faultline
