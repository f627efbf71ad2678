#pragma once

#include <unordered_map>

#include "service/recluster/executor.h"
#include "store/clusters/regrouping.h"
#include "store/db/store.h"

namespace faultline {

/// Clusters a project's signatures anew, and computes what must change in the database. It writes
/// nothing.
///
/// A stored cluster's id passes to the new cluster that holds its founding message. If a new
/// cluster holds several founding messages, it takes the oldest cluster's id and the others are
/// merged into it.
class RegroupingPlan {
 public:
  RegroupingPlan(Store& store, RowId project, const CustomRules& rules, Executor& executor);
  RegroupingPlan(const RegroupingPlan&) = delete;
  RegroupingPlan& operator=(const RegroupingPlan&) = delete;
  ~RegroupingPlan() = default;

  /// The changes point into this plan, and must not outlive it.
  const Regrouping& changes() const { return changes_; }
  std::size_t signature_count() const { return stored_.signatures.size(); }
  std::size_t cluster_count() const { return cluster_count_; }
  std::size_t merged_count() const { return merged_count_; }
  std::size_t created_count() const { return created_count_; }

 private:
  void load(Connection& database, RowId project, const CustomRules& rules, Executor& executor);
  /// In both functions, `representatives` holds the id of the new representative of each of
  /// `stored_.signatures`.
  void apply_corrections(std::vector<std::uint64_t>& representatives) const;
  void assign_clusters(const std::vector<std::uint64_t>& representatives);

  StoredGrouping stored_;
  /// The index in `stored_.signatures` of each signature, by its id.
  std::unordered_map<std::uint64_t, std::size_t> index_of_;
  Regrouping changes_;
  std::size_t cluster_count_ = 0;
  std::size_t merged_count_ = 0;
  std::size_t created_count_ = 0;
};

}  // namespace faultline
