// Prints the two tables of docs/changes.md: false alarms in steady noise, and how soon a change is
// found.
// Usage: faultline_change_simulation [FIRST_SEED]

#include <cstdlib>
#include <iostream>

#include "tests/unit/trend/simulation.h"

namespace faultline {
namespace {

void print_false_alarms(std::uint64_t first_seed) {
  constexpr std::size_t jobs = 50;
  constexpr std::size_t nights = 180;
  std::cout << "| Steady noise | Tests with a false alarm, of " << jobs * simulated_tests
            << " |\n| --- | --- |\n";
  std::uint64_t seed = first_seed;
  for (const Scenario& scenario : steady_scenarios()) {
    std::size_t alarms = 0;
    for (std::size_t job = 0; job < jobs; ++job) {
      alarms += count_false_alarms(scenario, nights, seed++);
    }
    std::cout << "| " << scenario.name << " | " << alarms << " |\n" << std::flush;
  }
}

std::size_t percentile(std::vector<std::size_t> values, std::size_t percent) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() * percent / 100];
}

void print_detections(std::uint64_t first_seed) {
  constexpr std::size_t trials = 200;
  constexpr std::size_t at = 200;
  const SimulatedJob::Printing untimed{.timed = 0};
  const std::vector<std::pair<Scenario, PlantedChange>> cases{
      {{.name = "2 times slower; durations vary by 10%"}, {at, 2}},
      {{.name = "1.3 times slower; durations vary by 10%"}, {at, 1.3}},
      {{.name = "2 times slower; durations vary by 50%, with outliers",
        .noise = 0.5,
        .outliers = 0.1},
       {at, 2}},
      {{.name = "1.5 times slower; half of the machines are twice as slow", .slow_machines = 0.5},
       {at, 1.5}},
      {{.name = "30 times slower; only the five slowest tests are timed", .printing = {10, 5}},
       {at, 30}},
      {{.name = "Flakes go from 0% to 50%", .printing = untimed}, {at, 1, 0.5}},
      {{.name = "Flakes go from 0% to 20%", .printing = untimed}, {at, 1, 0.2}},
      {{.name = "Flakes go from 0% to 10%", .printing = untimed}, {at, 1, 0.1}},
      {{.name = "Flakes go from 5% to 30%", .flake_rate = 0.05, .printing = untimed},
       {at, 1, 0.25}},
  };
  std::cout << "| Change | Found, of " << trials
            << " | Commits until found: median, 90th percentile"
            << " | Median commits in the range | Range has the commit |\n"
            << "| --- | --- | --- | --- | --- |\n";
  std::uint64_t seed = first_seed;
  for (const auto& [scenario, planted] : cases) {
    std::vector<std::size_t> delays;
    std::vector<std::size_t> ranges;
    std::size_t in_range = 0;
    for (std::size_t trial = 0; trial < trials; ++trial) {
      const std::optional<Detection> found = detect(scenario, planted, seed++);
      if (!found) continue;
      delays.push_back(found->delay);
      ranges.push_back(found->range);
      in_range += found->is_in_range ? 1 : 0;
    }
    std::cout << "| " << scenario.name << " | " << delays.size() << " | " << percentile(delays, 50)
              << ", " << percentile(delays, 90) << " | " << percentile(ranges, 50) << " | "
              << in_range << " |\n"
              << std::flush;
  }
}

}  // namespace
}  // namespace faultline

int main(int argc, char** argv) {
  const std::uint64_t first_seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 2'000'000;
  faultline::print_detections(first_seed);
  std::cout << '\n';
  faultline::print_false_alarms(first_seed);
}
