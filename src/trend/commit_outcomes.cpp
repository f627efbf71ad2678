#include "trend/commit_outcomes.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>

namespace faultline {

CommitOutcomes::CommitOutcomes(std::span<const TrendRun> runs,
                               std::span<const std::uint64_t> named_passes)
    : runs_(runs), commits_(runs.back().commit + 1) {
  // For each commit and shard, the most tests in a whole run. Absent if no run is whole.
  std::vector<std::map<std::string_view, std::optional<std::uint64_t>>> shards(commits_.size());
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const TrendRun& run = runs[index];
    std::optional<std::uint64_t>& tests = shards[run.commit][run.shard];
    // Runs that name no job may be of any suite.
    if (run.is_whole && !run.shard.empty()) tests = std::max(tests.value_or(0), run.tests);
    if (run.passed > 0 && 2 * named_passes[index] >= run.passed) {
      commits_[run.commit].names_passes = true;
    }
  }
  std::uint64_t next_count = UINT64_MAX;
  for (std::size_t commit = commits_.size(); commit-- > 0;) {
    Totals& totals = commits_[commit];
    totals.is_whole = true;
    for (const auto& [shard, tests] : shards[commit]) {
      totals.is_whole = totals.is_whole && tests.has_value();
      totals.tests += tests.value_or(0);
    }
    if (!totals.is_whole) totals.tests = next_count;
    next_count = totals.tests;
  }
}

bool CommitOutcomes::hides_pass(std::size_t commit, std::uint64_t tests) const {
  const Totals& totals = commits_[commit];
  return totals.is_whole && !totals.names_passes && totals.tests >= tests;
}

bool CommitOutcomes::ran_fewer(std::size_t commit, std::uint64_t tests) const {
  return commits_[commit].is_whole && commits_[commit].tests < tests;
}

std::vector<CommitOutcome> CommitOutcomes::of(const TestTimeline& test) const {
  std::vector<CommitOutcome> outcomes;
  outcomes.reserve(commits_.size());
  const auto infer_passes = [&](std::size_t begin, std::size_t end, std::uint64_t tests) {
    for (std::size_t commit = begin; commit < end; ++commit) {
      if (hides_pass(commit, tests)) outcomes.push_back({commit, TrendOutcome::passed, true});
    }
  };

  // The test may have been added wherever the suite grew, and removed wherever it shrank.
  const std::size_t first = runs_[test.results.front().run].commit;
  std::size_t begin = first;
  while (begin > 0 && !ran_fewer(begin - 1, commits_[first].tests)) --begin;
  infer_passes(begin, first, commits_[first].tests);

  std::size_t last = first;
  for (const TestTimeline::Result& result : test.results) {
    const std::size_t commit = runs_[result.run].commit;
    if (!outcomes.empty() && outcomes.back().commit == commit) {
      outcomes.back().outcome = std::max(outcomes.back().outcome, result.outcome);
      continue;
    }
    infer_passes(last + 1, commit, std::min(commits_[last].tests, commits_[commit].tests));
    outcomes.push_back({commit, result.outcome});
    last = commit;
  }

  std::size_t end = last + 1;
  while (end < commits_.size() && !ran_fewer(end, commits_[last].tests)) ++end;
  infer_passes(last + 1, end, commits_[last].tests);
  return outcomes;
}

}  // namespace faultline
