#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/time.h"
#include "faultline/rules.h"
#include "service/ingest/arrival.h"
#include "service/ingest/rereader.h"
#include "service/recluster/backend.h"
#include "service/recluster/executor.h"
#include "service/recluster/task_queue.h"
#include "store/clusters/recluster_status.h"
#include "store/db/store.h"

namespace faultline {

struct ReclusterOptions {
  Backend backend = Backend::automatic;
  /// Report what would change, and change nothing.
  bool dry_run = false;
  /// Workers do what they can, through the job's task_queue, each on a backend of its own.
  bool is_distributed = false;
};

/// The batch job. It works from a snapshot and swaps each project's clustering in with one
/// transaction, so ingest and queries go on meanwhile and a kill leaves the old one whole.
/// Any thread may call.
class ReclusterJob {
 public:
  ReclusterJob(Store& store, const Rules& rules, ArrivalPlacement& placement, Rereader& rereader)
      : store_(store), rules_(rules), placement_(placement), rereader_(rereader) {}

  /// Starts it on a thread of its own. Throws Error if it is running or the backend is missing.
  ReclusterStatus start(const ReclusterOptions& options);
  ReclusterStatus status() const;

  /// Only the clustering of one project, on the caller's thread: what a merge or split needs.
  void regroup_now(const std::string& name);

  TaskQueue& task_queue() { return task_queue_; }

  /// Returns once it is not running.
  void wait();

  /// While this is held no clustering is planned or applied, so messages may be removed.
  std::unique_lock<std::mutex> hold_regrouping() { return std::unique_lock(regrouping_mutex_); }

 private:
  class Pass;

  void remove_orphans(const Project& project);
  void regroup(const Project& project, Executor& executor, ReclusterStatus& status);
  void run(const std::stop_token& stop, std::unique_ptr<Executor> executor, ReclusterStatus status);

  Store& store_;
  const Rules& rules_;
  ArrivalPlacement& placement_;
  Rereader& rereader_;
  std::mutex regrouping_mutex_;  // a plan must be applied to the clustering that it was made from
  mutable std::mutex mutex_;
  std::condition_variable finished_;
  ReclusterStatus status_ = load_recluster_status(*store_.read());
  TaskQueue task_queue_;
  std::jthread thread_;
};

}  // namespace faultline
