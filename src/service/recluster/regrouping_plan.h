#pragma once

#include <unordered_map>

#include "service/recluster/executor.h"
#include "store/clusters/regrouping.h"
#include "store/db/store.h"

namespace faultline {

/// Clusters a project's signatures afresh and works out what must change in the database.
/// A cluster's id goes to whichever group holds its founding message; of several, the oldest stays.
class RegroupingPlan {
 public:
  RegroupingPlan(Store& store, RowId project, const CustomRules& rules, Executor& executor);
  RegroupingPlan(const RegroupingPlan&) = delete;
  RegroupingPlan& operator=(const RegroupingPlan&) = delete;
  ~RegroupingPlan() = default;

  /// It points into the plan.
  const Regrouping& changes() const { return changes_; }
  std::size_t signature_count() const { return stored_.signatures.size(); }
  std::size_t cluster_count() const { return cluster_count_; }
  std::size_t merged_count() const { return merged_count_; }
  std::size_t created_count() const { return created_count_; }

 private:
  void load(Connection& database, RowId project, const CustomRules& rules, Executor& executor);
  void correct(std::vector<std::uint64_t>& groups) const;
  void assign_clusters(const std::vector<std::uint64_t>& groups);

  StoredGrouping stored_;
  std::unordered_map<std::uint64_t, std::size_t> index_of_;  // in stored_.signatures
  Regrouping changes_;
  std::size_t cluster_count_ = 0;
  std::size_t merged_count_ = 0;
  std::size_t created_count_ = 0;
};

}  // namespace faultline
