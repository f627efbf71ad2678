#pragma once

#include <map>
#include <memory>

#include "cluster/clustering.h"
#include "faultline/rules.h"
#include "store/db/store.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Puts new signatures into clusters as their runs are stored, without waiting for the nightly job.
/// It caches each project's representatives in memory. It has no lock of its own, so it may be used
/// only inside Store::write.
class IncrementalClusterer {
 public:
  IncrementalClusterer(const Store& store, const Rules& rules);
  IncrementalClusterer(const IncrementalClusterer&) = delete;
  IncrementalClusterer& operator=(const IncrementalClusterer&) = delete;
  ~IncrementalClusterer() = default;

  /// Returns what `write_run` and `replace_report` need to place failures through this object.
  const Signing& signing() const { return signing_; }
  /// Drops the project's cache. Call it when anything else changes the project's representatives.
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
