#include "verdict/trunk_search.h"

namespace faultline {
namespace {

TrunkResult result_at(CommitId commit, Symptom symptom, History& history) {
  const JobResults& job = history.results_at(commit, symptom);
  return {standing_of(symptom, history.own_run().fields.file, job), &job};
}

}  // namespace

TrunkResult find_nearest_result(Symptom symptom, History& history) {
  for (const CommitId commit : history.earlier_commits()) {
    const TrunkResult result = result_at(commit, symptom, history);
    if (result.standing.state != Standing::State::no_result) return result;
  }
  return {};
}

std::optional<TrunkResult> find_fix(Symptom symptom, History& history) {
  const std::span<const CommitId> later = history.later_commits();
  std::optional<TrunkResult> fix;
  for (auto commit = later.rbegin(); commit != later.rend(); ++commit) {
    const TrunkResult result = result_at(*commit, symptom, history);
    if (result.standing.state == Standing::State::no_result) continue;
    if (result.standing.state != Standing::State::passes) break;
    fix = result;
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
