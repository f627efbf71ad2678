#include "trend/job_timings.h"

#include <algorithm>

#include "trend/change_points.h"

namespace faultline {

void RunDurations::add(std::chrono::milliseconds duration) {
  shortest = std::min(shortest.value_or(duration), duration);
  while (duration.count() % resolution.count() != 0) resolution /= 10;
}

JobTimings::JobTimings(std::span<const TrendRun> runs, std::span<const RunDurations> durations)
    : runs_(runs), bounds_(runs.back().commit + 1), slowness_(runs.size()) {
  std::optional<std::size_t> commit;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (!durations[index].shortest) continue;
    uses_xml_ = runs[index].is_xml || (uses_xml_ && commit == runs[index].commit);
    commit = runs[index].commit;
  }

  commit.reset();
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const TrendRun& run = runs[index];
    const auto& [shortest, resolution] = durations[index];
    if (!shortest || run.is_xml != uses_xml_) continue;
    resolution_ = std::min(resolution_, resolution);
    if (commit != run.commit) ++timed_commits_;
    commit = run.commit;
    std::optional<RunSpeeds::Sample>& bound = bounds_[run.commit];
    if (run.is_pytest && (!bound || bound->duration < *shortest)) bound = {index, *shortest};
  }
}

std::vector<RunSpeeds::Sample> JobTimings::samples_of(const TestTimeline& test) const {
  std::vector<RunSpeeds::Sample> samples;
  samples.reserve(test.results.size());
  for (const auto& [run, outcome, duration] : test.results) {
    if (!duration || runs_[run].is_xml != uses_xml_) continue;
    if (samples.empty() || runs_[samples.back().run].commit != runs_[run].commit) {
      samples.push_back({run, *duration});
    }
  }
  return samples;
}

void JobTimings::add_to(RunSpeeds& speeds, const TestTimeline& test) const {
  constexpr double min_share_of_commits = 0.8;
  constexpr int min_rounding_units = 5;
  const std::vector<RunSpeeds::Sample> samples = samples_of(test);
  const double needed = min_share_of_commits * static_cast<double>(timed_commits_);
  if (static_cast<double>(samples.size()) > needed) {
    speeds.add_test(samples, min_rounding_units * resolution_);
  }
}

std::vector<Timing> JobTimings::of(const TestTimeline& test,
                                   std::span<const CommitOutcome> outcomes) const {
  const std::vector<RunSpeeds::Sample> samples = samples_of(test);
  std::vector<Timing> timings;
  timings.reserve(outcomes.size());
  auto sample = samples.begin();
  for (const auto& [commit, outcome, is_inferred] : outcomes) {
    if (sample != samples.end() && runs_[sample->run].commit == commit) {
      timings.push_back(
          {.commit = commit, .duration = sample->duration, .slowness = slowness_[sample->run]});
      ++sample;
    } else if (const auto& bound = bounds_[commit]; bound && outcome == TrendOutcome::passed) {
      timings.push_back({.commit = commit,
                         .duration = bound->duration,
                         .is_bound = true,
                         .is_inferred = is_inferred,
                         .slowness = slowness_[bound->run]});
    }
  }
  return timings;
}

std::vector<CommitSlowness> JobTimings::slowness_by_commit() const {
  std::vector<std::vector<int>> of_runs(bounds_.size());
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    if (slowness_[run]) of_runs[runs_[run].commit].push_back(*slowness_[run]);
  }
  std::vector<CommitSlowness> commits;
  for (std::size_t commit = 0; commit < of_runs.size(); ++commit) {
    if (!of_runs[commit].empty()) commits.push_back({commit, median_of(of_runs[commit])});
  }
  return commits;
}

}  // namespace faultline
