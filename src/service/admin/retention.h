#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>

#include "service/recluster/recluster_job.h"
#include "store/admin/removal.h"
#include "store/db/store.h"

namespace faultline {

class Slices;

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

  /// Removes the oldest runs until the policy holds, in slices so that uploads go on, and
  /// returns how many. The last run is never removed for size.
  std::uint64_t enforce(const RetentionPolicy& policy, const std::stop_token& stop = {});

  /// Removes a run, and the messages and tests that no other run has. Throws Error if there is no
  /// such run.
  void erase(RowId run);

  /// Removes what a kill or an error has left of runs that were being stored or removed. If the
  /// disk does not allow that, they stay hidden until the next long write.
  void clean_up();

  /// Runs `work`, which stores runs as hidden ones and then publishes them. If it throws, what it
  /// stored is removed again.
  void add_in_slices(const std::function<void(Slices&)>& work);

  /// Sets the policy for `store_with_room`. Not thread-safe.
  void set_standing_policy(const RetentionPolicy& policy) { standing_policy_ = policy; }
  /// Calls `store` with the number of free bytes on the disk. Enforces the standing policy first if
  /// uploads are outrunning it, and again before a second call if the first finds the disk full.
  void store_with_room(const std::function<void(std::uint64_t free_bytes)>& store);

  /// While a Hold lives, neither its run nor any run stored after it expires. Take it in the
  /// transaction that stores the run, so that an upload which is already too old can be answered.
  using Hold = std::shared_ptr<const void>;
  Hold hold(RowId run);

 private:
  std::optional<OldRun> next_to_expire(Connection& database, const RetentionPolicy& policy);
  void expire_some(Steps& steps, const RetentionPolicy& policy, std::set<RowId>& expired);
  /// Runs `work` between a `purge` and a vacuum, and once more if the disk proves too full. The
  /// caller holds the regrouping lock.
  void remove_in_slices(const std::function<void(Slices&)>& work);
  void purge(Steps& steps);
  void try_to_clean_up();
  void give_space_back();

  Store& store_;
  ReclusterJob& job_;
  IncrementalClusterer& clusterer_;
  RetentionPolicy standing_policy_;
  std::mutex held_mutex_;  // guards `held_`
  std::multiset<RowId> held_;
  /// Runs were removed, and the write-ahead log has not been emptied since.
  std::atomic<bool> owes_checkpoint_ = false;
};

}  // namespace faultline
