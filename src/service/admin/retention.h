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

/// Which runs to keep.
struct RetentionPolicy {
  /// Runs older than this are removed; absent to keep runs of any age.
  std::optional<std::chrono::days> age;
  /// The oldest runs are removed while the database is larger than this; absent for any size.
  std::optional<std::uint64_t> bytes;
};

/// Takes runs out of the database and gives their space back. Any thread may call.
class Retention {
 public:
  Retention(Store& store, ReclusterJob& job, IncrementalClusterer& clusterer)
      : store_(store), job_(job), clusterer_(clusterer) {}

  /// Removes the oldest runs until the policy holds, a few in each transaction so that uploads go
  /// on, and returns how many. The last run is never removed for size.
  std::uint64_t enforce(const RetentionPolicy& policy, const std::stop_token& stop = {});

  /// Removes a run, and the messages and tests that no other run has. Throws Error if there is no
  /// such run.
  void erase(RowId run);

  /// While a Hold lives, neither its run nor any run stored after it expires. Take it in the
  /// transaction that stores the run, so that an upload which is already too old can be answered.
  using Hold = std::shared_ptr<const void>;
  Hold hold(RowId run);

 private:
  std::optional<OldRun> next_to_expire(Connection& database, const RetentionPolicy& policy);
  std::uint64_t expire_some(const RetentionPolicy& policy);
  void give_space_back();

  Store& store_;
  ReclusterJob& job_;
  IncrementalClusterer& clusterer_;
  std::mutex held_mutex_;  // guards `held_`
  std::multiset<RowId> held_;
  /// Runs were removed, and the write-ahead log has not been emptied since.
  std::atomic<bool> owes_checkpoint_ = false;
};

}  // namespace faultline
