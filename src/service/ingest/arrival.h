#pragma once

#include <map>
#include <memory>

#include "cluster/clustering.h"
#include "faultline/rules.h"
#include "store/db/store.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Places new signatures as they arrive, among each project's clusters, which it keeps in memory.
/// It is only ever used inside Store::write.
class ArrivalPlacement {
 public:
  ArrivalPlacement(const Store& store, const Rules& rules);
  ArrivalPlacement(const ArrivalPlacement&) = delete;
  ArrivalPlacement& operator=(const ArrivalPlacement&) = delete;
  ~ArrivalPlacement() = default;

  const Signing& signing() const { return signing_; }
  /// Call when a project's representatives change in any other way.
  void forget(RowId project) { clusterings_.erase(project); }

 private:
  std::vector<std::uint64_t> place(Connection& database, RowId project,
                                   std::span<const Signature> signatures);

  const Store& store_;
  Signing signing_;
  std::unique_ptr<Sketcher> sketcher_ = make_simd_sketcher();
  std::map<RowId, Clustering> clusterings_;
  std::uint64_t rollbacks_seen_ = 0;
};

}  // namespace faultline
