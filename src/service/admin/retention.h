#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>

#include "service/recluster/recluster_job.h"
#include "store/admin/removal.h"
#include "store/db/store.h"

namespace faultline {

/// What is absent has no limit.
struct RetentionPolicy {
  std::optional<std::chrono::days> age;
  std::optional<std::uint64_t> bytes;
};

/// Takes runs out of the database and gives their space back. Any thread may call.
class Retention {
 public:
  Retention(Store& store, ReclusterJob& job, ArrivalPlacement& placement)
      : store_(store), job_(job), placement_(placement) {}

  /// Removes the oldest runs until the policy holds, a few in each transaction so that uploads go
  /// on, and returns how many. The last run is never removed for size.
  std::uint64_t enforce(const RetentionPolicy& policy, const std::stop_token& stop = {});

  /// Removes a run and all that only it said. Throws Error if there is none.
  void erase(RowId run);

  /// While it lives, neither that run nor any stored after it expires. Take it in the transaction
  /// that stores the run, so that an upload which is already too old can still be answered.
  using Hold = std::shared_ptr<const void>;
  Hold hold(RowId run);

 private:
  std::optional<OldRun> next_to_expire(Connection& database, const RetentionPolicy& policy);
  std::uint64_t expire_some(const RetentionPolicy& policy);
  void give_space_back();

  Store& store_;
  ReclusterJob& job_;
  ArrivalPlacement& placement_;
  std::mutex held_mutex_;
  std::multiset<RowId> held_;
  std::atomic<bool> owes_checkpoint_ = false;
};

}  // namespace faultline
