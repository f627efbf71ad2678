#include "cluster/problems.h"

#include <algorithm>
#include <numeric>

#include "cluster/problem_title.h"

namespace faultline {
namespace {

/// Disjoint sets of indexes, each known by its least.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t least_of(std::size_t index) {
    while (parents_[index] != index) {
      parents_[index] = parents_[parents_[index]];
      index = parents_[index];
    }
    return index;
  }

  /// Joins the sets of `a` and `b`. Returns false if they were one already.
  bool join(std::size_t a, std::size_t b) {
    a = least_of(a);
    b = least_of(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

 private:
  std::vector<std::size_t> parents_;
};

void add_reason(Problem& problem, std::string reason) {
  constexpr std::size_t max_reasons = 5;
  if (problem.reasons.size() < max_reasons && std::ranges::count(problem.reasons, reason) == 0) {
    problem.reasons.push_back(std::move(reason));
  }
}

/// The location that most failures have, preferring one outside the tests.
std::string place_of(std::span<const ClusterSummary* const> clusters) {
  std::map<std::string_view, std::size_t> failures;
  for (const ClusterSummary* cluster : clusters) {
    failures[cluster->example.message.location] += cluster->failures;
  }
  const auto rank = [&](const ClusterSummary* cluster) {
    const std::string& location = cluster->example.message.location;
    return std::tuple(!location.empty(), cluster->is_raised_outside_tests(), failures[location]);
  };
  // A compiler's later errors may follow from its first.
  const bool is_first_best = clusters.front()->example.test.empty();
  return (is_first_best ? clusters.front() : std::ranges::max(clusters, {}, rank))
      ->example.message.location;
}

}  // namespace

void ProblemFinder::add(const Failure& failure, bool is_cause) {
  if (failure.cluster == 0) return;
  Member& member = clusters_[failure.cluster];
  member.summary.add(failure);
  member.holds_cause = member.holds_cause || is_cause;
}

void ProblemFinder::add(const LogReport& log) {
  for (std::size_t i = 0; i < log.failures.size(); ++i) add(log.failures[i], log.cause == i);
}

void ProblemFinder::add_key(std::uint64_t cluster, ProblemKey key) {
  clusters_.at(cluster).given_keys.push_back(std::move(key));
}

std::vector<std::uint64_t> ProblemFinder::cluster_ids() const {
  std::vector<std::uint64_t> ids;
  ids.reserve(clusters_.size());
  for (const auto& [id, member] : clusters_) ids.push_back(id);
  return ids;
}

std::vector<Problem> ProblemFinder::find() const {
  std::vector<const Member*> members;
  members.reserve(clusters_.size());
  for (const auto& [id, member] : clusters_) members.push_back(&member);
  std::ranges::sort(members, {}, [](const Member* member) {
    const Failure& example = member->summary.example;
    return std::tuple(!member->holds_cause, SIZE_MAX - member->summary.failures, example.line,
                      example.cluster);
  });

  DisjointSets sets(members.size());
  std::unordered_map<std::uint64_t, std::size_t> first_with_key;
  std::vector<std::pair<std::size_t, std::string>> reasons;
  std::vector<std::pair<std::size_t, ProblemKey>> secondary_keys;
  for (std::size_t index = 0; index < members.size(); ++index) {
    std::vector<ProblemKey> keys = keys_of(members[index]->summary);
    std::ranges::copy(members[index]->given_keys, std::back_inserter(keys));
    for (ProblemKey& key : keys) {
      if (key.is_secondary) {
        secondary_keys.emplace_back(index, std::move(key));
        continue;
      }
      const std::size_t first = first_with_key.try_emplace(key.hash, index).first->second;
      if (sets.join(first, index)) reasons.emplace_back(index, std::move(key.reason));
    }
  }
  for (auto& [index, key] : secondary_keys) {
    const auto first = first_with_key.find(key.hash);
    if (first != first_with_key.end() && sets.join(first->second, index)) {
      reasons.emplace_back(index, std::move(key.reason));
    }
  }

  struct Draft {
    Problem problem;
    std::vector<const ClusterSummary*> clusters;
  };
  std::map<std::size_t, Draft> drafts;  // by the index of the first cluster
  for (std::size_t index = 0; index < members.size(); ++index) {
    const ClusterSummary& cluster = members[index]->summary;
    auto& [problem, clusters] = drafts[sets.least_of(index)];
    problem.clusters.push_back(cluster.example.cluster);
    problem.failures += cluster.failures;
    clusters.push_back(&cluster);
  }
  for (auto& [index, reason] : reasons) {
    add_reason(drafts[sets.least_of(index)].problem, std::move(reason));
  }
  std::vector<Problem> problems;
  problems.reserve(drafts.size());
  for (auto& [first, draft] : drafts) {
    std::vector<std::string> titles;
    titles.reserve(draft.clusters.size());
    for (const ClusterSummary* each : draft.clusters) {
      titles.push_back(each->example.message.title());
    }
    draft.problem.id = draft.problem.clusters.front();
    // A compiler's errors differ in their places, which a reader needs.
    const bool is_outside_tests = draft.clusters.front()->example.test.empty();
    draft.problem.title = is_outside_tests ? titles.front() : common_title(titles);
    draft.problem.place = place_of(draft.clusters);
    problems.push_back(std::move(draft.problem));
  }
  std::ranges::stable_sort(problems, {}, [&](const Problem& problem) {
    return std::pair(!clusters_.at(problem.id).holds_cause, SIZE_MAX - problem.failures);
  });
  return problems;
}

ProblemIds::ProblemIds(std::span<const Problem> problems) {
  for (const Problem& problem : problems) {
    for (const std::uint64_t cluster : problem.clusters) by_cluster_.emplace(cluster, problem.id);
  }
}

std::uint64_t ProblemIds::of(std::uint64_t cluster) const {
  const auto found = by_cluster_.find(cluster);
  return found == by_cluster_.end() ? cluster : found->second;
}

}  // namespace faultline
