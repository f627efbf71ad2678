#include "verdict/trunk_search.h"

#include <array>
#include <ranges>

#include "verdict/retest.h"

namespace faultline {
namespace {

TrunkResult result_at(CommitId commit, Symptom symptom, History& history) {
  const JobResults& job = history.results_at(commit, symptom);
  return {standing_of(symptom, history.own_run().fields.file, job), &job};
}

/// Whether `later` ran the test in the shard and part in which it failed in `job`, and passed it.
bool passes_where_it_failed(Symptom symptom, const JobResults& job, const JobResults& later) {
  for (const Shard& shard : job.shards) {
    for (const JobRun& failing : shard.runs()) {
      if (failing.find(symptom) == nullptr) continue;
      const bool has_other_parts = std::ranges::any_of(shard.runs(), [&](const JobRun& part) {
        return part.is_xml() == failing.is_xml() && part.fields.file != failing.fields.file;
      });
      const auto shows_pass = [&](const JobRun& run) {
        if (has_other_parts && run.fields.file != failing.fields.file) return false;
        if (run.fields.job != failing.fields.job) return run.passes(symptom.test);
        return retest_of(failing, symptom, std::array{&run}).result == Retest::Result::passed;
      };
      const auto has_pass = [&](const Shard& each) {
        return std::ranges::any_of(each.runs(), shows_pass);
      };
      if (std::ranges::any_of(later.shards, has_pass)) return true;
    }
  }
  return false;
}

}  // namespace

TrunkResult find_nearest_result(Symptom symptom, History& history) {
  for (const CommitId commit : history.earlier_commits()) {
    const TrunkResult result = result_at(commit, symptom, history);
    if (result.standing.state != Standing::State::no_result) return result;
  }
  return {};
}

std::optional<TrunkResult> find_fix(Symptom symptom, const TrunkResult& broken, History& history) {
  const std::span<const CommitId> later = history.later_commits();
  std::optional<TrunkResult> fix;
  for (const CommitId commit : std::views::reverse(later)) {
    const TrunkResult result = result_at(commit, symptom, history);
    if (result.standing.state == Standing::State::no_result) continue;
    if (result.standing.state != Standing::State::passes) break;
    if (passes_where_it_failed(symptom, *broken.job, *result.job)) fix = result;
  }
  return fix;
}

std::size_t count_one_commit_failures(Symptom symptom, History& history) {
  using enum Standing::State;
  std::vector<Standing::State> states;  // newest first
  for (const CommitId commit : history.earlier_commits()) {
    const Standing::State state = result_at(commit, symptom, history).standing.state;
    if (state != no_result) states.push_back(state);
  }
  std::size_t count = 0;
  for (std::size_t i = 1; i < states.size(); ++i) {
    const bool was_broken_before = i + 1 < states.size() && states[i + 1] == broken;
    count += states[i] == broken && states[i - 1] == passes && !was_broken_before ? 1 : 0;
  }
  return count;
}

std::optional<SiblingResult> find_broken_sibling(Symptom symptom, History& history) {
  if (symptom.test == 0 || history.earlier_commits().empty()) return std::nullopt;
  const CommitId commit = history.earlier_commits().front();
  if (history.results_at(commit, symptom).names(symptom.test)) return std::nullopt;
  std::optional<SiblingResult> found;
  for (const History::Sibling& sibling : history.siblings_failing(commit, symptom.test)) {
    const Standing standing = standing_of(symptom, history.own_run().fields.file, *sibling.results);
    if (standing.state != Standing::State::broken) continue;
    found = {sibling, standing.run};
    if (sibling.is_shard) break;
  }
  return found;
}

}  // namespace faultline
