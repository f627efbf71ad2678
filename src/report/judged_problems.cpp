#include "report/judged_problems.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace faultline {

std::string JudgedProblem::describe_verdicts() const {
  std::map<Verdict, std::size_t> counts;
  for (const Gate::Group* group : groups) counts[group->judgement.verdict] += group->failures;
  if (counts.size() == 1) return "";
  std::string text;
  for (const auto& [each, count] : counts) {
    extend(text, ", ", concat({with_commas(count), " ", name_of(each)}));
  }
  return text;
}

std::vector<JudgedProblem> arrange_by_problem(const Gate& gate, std::span<const Problem> problems) {
  std::vector<JudgedProblem> judged;
  std::map<std::uint64_t, std::size_t> index_of_cluster;
  for (const Problem& problem : problems) {
    for (const std::uint64_t cluster : problem.clusters) index_of_cluster[cluster] = judged.size();
    judged.push_back({problem});
    judged.back().problem.failures = 0;
  }
  std::set<std::uint64_t> counted;
  for (const Gate::Group* group : gate.groups()) {
    const Failure& example = group->examples.front().failure;
    const auto [entry, is_new] = index_of_cluster.try_emplace(example.cluster, judged.size());
    if (is_new) {
      judged.push_back({{.id = example.cluster,
                         .title = group->title(),
                         .clusters = {example.cluster},
                         .place = example.message.location}});
    }
    judged[entry->second].groups.push_back(group);
    judged[entry->second].problem.failures += group->failures;
    if (example.cluster != 0) counted.insert(example.cluster);
  }
  std::erase_if(judged, [](const JudgedProblem& each) { return each.groups.empty(); });
  for (auto& [problem, groups] : judged) {
    std::erase_if(problem.clusters, [&](std::uint64_t id) { return !counted.contains(id); });
    if (problem.clusters.size() == 1) problem.reasons.clear();
  }
  std::ranges::stable_sort(judged, {}, &JudgedProblem::verdict);
  return judged;
}

}  // namespace faultline
