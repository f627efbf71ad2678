#include "faultline/triage.h"

#include <algorithm>
#include <unordered_map>

#include "cluster/clustering.h"
#include "cluster/problems.h"
#include "normalise/inference.h"
#include "parsers/rules/rule_book.h"
#include "triage/steps.h"

namespace faultline {
namespace {

/// Gives a failed log that has no cause yet the first failure with a clear message, in the largest
/// cluster of its largest problem.
void choose_cause(LogReport& log) {
  if (log.cause || log.outcome != Outcome::failed || log.failures.empty()) return;
  const auto counts = [](const Failure& failure) { return !failure.flaky && !failure.tolerated; };
  std::unordered_map<std::uint64_t, std::size_t> sizes;
  ProblemFinder finder;
  for (const Failure& failure : log.failures) {
    if (failure.cluster == 0 || !counts(failure)) continue;
    ++sizes[failure.cluster];
    finder.add(failure, /*is_cause=*/false);
  }
  std::unordered_map<std::uint64_t, std::size_t> problem_sizes;  // by cluster
  for (const Problem& problem : finder.find()) {
    for (const std::uint64_t cluster : problem.clusters) problem_sizes[cluster] = problem.failures;
  }
  const auto rank = [&](const Failure& failure) {
    const bool is_explained =
        !failure.message.text.empty() && failure.confidence != Confidence::low;
    return std::tuple(counts(failure), is_explained, problem_sizes[failure.cluster],
                      sizes[failure.cluster], !failure.inferred, !failure.message.text.empty());
  };
  log.cause = std::ranges::max_element(log.failures, {}, rank) - log.failures.begin();
}

}  // namespace

std::vector<Cluster> count_clusters(std::span<const LogReport> logs) {
  struct Draft {
    Cluster cluster;
    bool title_is_cut = true;
  };
  std::unordered_map<std::uint64_t, Draft> drafts;
  for (const LogReport& log : logs) {
    for (const Failure& failure : log.failures) {
      if (failure.cluster == 0) continue;
      auto& [cluster, title_is_cut] = drafts[failure.cluster];
      cluster.id = failure.cluster;
      ++cluster.failures;
      cluster.inferred += failure.inferred ? 1 : 0;
      if (failure.message.text.empty()) continue;
      std::string title = failure.message.title();
      if (cluster.title.empty() ||
          std::tie(failure.message.cut, title) < std::tie(title_is_cut, cluster.title)) {
        cluster.title = std::move(title);
        title_is_cut = failure.message.cut;
      }
    }
  }
  std::vector<Cluster> clusters;
  clusters.reserve(drafts.size());
  for (auto& [id, draft] : drafts) clusters.push_back(std::move(draft.cluster));
  std::ranges::sort(clusters, [](const Cluster& a, const Cluster& b) {
    return std::tie(b.failures, a.title, a.id) < std::tie(a.failures, b.title, b.id);
  });
  return clusters;
}

std::vector<Signature> cluster_failures(std::span<LogReport> logs, const Rules& rules) {
  std::vector<Signature> signatures;
  std::unordered_map<std::uint64_t, std::size_t> index_of;
  for (LogReport& log : logs) {
    for (Signature& signature : assign_signatures(log.failures, rules.book().custom())) {
      if (index_of.emplace(signature.id, signatures.size()).second) {
        signatures.push_back(std::move(signature));
      }
    }
  }
  const auto sketcher = make_simd_sketcher();
  const std::vector<std::uint64_t> placed = Clustering(*sketcher).place(signatures);
  for (LogReport& log : logs) {
    for (Failure& failure : log.failures) {
      failure.cluster = failure.signature == 0 ? 0 : placed[index_of.at(failure.signature)];
    }
    choose_cause(log);
  }
  return signatures;
}

std::vector<Cluster> triage(std::span<LogReport> logs, const Rules& rules) {
  cluster_failures(logs, rules);
  return count_clusters(logs);
}

std::vector<Problem> find_problems(std::span<LogReport> logs) {
  ProblemFinder finder;
  for (const LogReport& log : logs) finder.add(log);
  std::vector<Problem> problems = finder.find();
  const ProblemIds ids(problems);
  for (LogReport& log : logs) {
    for (Failure& failure : log.failures) failure.problem = ids.of(failure.cluster);
  }
  return problems;
}

}  // namespace faultline
