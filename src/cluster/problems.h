// Joining clusters into problems. Each cluster gets a few keys, such as "wrong values in this
// suite", and clusters that share a key are one problem, so the time is linear in their number.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "cluster/problem_keys.h"
#include "faultline/triage.h"

namespace faultline {

/// Gathers clustered failures, and joins their clusters into problems. The result does not depend
/// on the order in which logs are added. Does no I/O.
class ProblemFinder {
 public:
  /// Adds a failure, unless it has no cluster. `is_cause` is true if it is its log's cause.
  void add(const Failure& failure, bool is_cause);
  void add(const LogReport& log);
  /// Gives a cluster a key from outside its failures, such as from history. The cluster must have
  /// been added.
  void add_key(std::uint64_t cluster, ProblemKey key);

  bool has(std::uint64_t cluster) const { return clusters_.contains(cluster); }
  std::vector<std::uint64_t> cluster_ids() const;

  /// The problems: those that hold a log's cause first, then the largest.
  std::vector<Problem> find() const;

 private:
  struct Member {
    ClusterSummary summary;
    bool holds_cause = false;
    std::vector<ProblemKey> given_keys;
  };

  std::unordered_map<std::uint64_t, Member> clusters_;
};

/// Finds the problem of a cluster.
class ProblemIds {
 public:
  explicit ProblemIds(std::span<const Problem> problems);

  /// The id of the cluster's problem. A cluster that is in none is a problem of its own.
  std::uint64_t of(std::uint64_t cluster) const;

 private:
  std::unordered_map<std::uint64_t, std::uint64_t> by_cluster_;
};

}  // namespace faultline
