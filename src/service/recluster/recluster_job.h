#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/time.h"
#include "faultline/rules.h"
#include "service/ingest/incremental_clusterer.h"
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
  /// Send the work that can be distributed to workers, through the job's TaskQueue. Each worker
  /// chooses its own backend.
  bool is_distributed = false;
};

/// The nightly job. It parses outdated runs again and then, for each project, learns known noise,
/// ranks causes again, clusters all signatures anew and links clusters by their history on trunk.
///
/// It computes a project's clustering from a snapshot and writes it in one transaction, so uploads
/// and queries go on meanwhile, and if the process is killed the old clustering is intact.
/// Thread-safe.
class ReclusterJob {
 public:
  ReclusterJob(Store& store, const Rules& rules, IncrementalClusterer& clusterer,
               Rereader& rereader)
      : store_(store), rules_(rules), clusterer_(clusterer), rereader_(rereader) {}

  /// Starts the job on its own thread. Throws Error if it is already running, or if the backend
  /// cannot run here.
  ReclusterStatus start(const ReclusterOptions& options);
  ReclusterStatus status() const;

  /// Clusters the signatures of the project `name` anew, on the calling thread, and skips the job's
  /// other steps. This is how a person's merge or split takes effect at once.
  void regroup_now(const std::string& name);

  TaskQueue& task_queue() { return task_queue_; }

  /// Blocks until the job is not running.
  void wait();

  /// Returns a lock that keeps any clustering from being planned or applied. Hold it while removing
  /// messages, which a plan may refer to.
  std::unique_lock<std::mutex> hold_regrouping() { return std::unique_lock(regrouping_mutex_); }

 private:
  class Pass;

  void remove_orphans(const Project& project);
  void regroup(const Project& project, Executor& executor, ReclusterStatus& status);
  void run(const std::stop_token& stop, std::unique_ptr<Executor> executor, ReclusterStatus status);

  Store& store_;
  const Rules& rules_;
  IncrementalClusterer& clusterer_;
  Rereader& rereader_;
  /// Held from making a RegroupingPlan until it is applied, because a plan is valid only for the
  /// clustering that it was made from. It guards no member.
  std::mutex regrouping_mutex_;
  /// Guards `status_` and the replacement of `thread_`.
  mutable std::mutex mutex_;
  std::condition_variable finished_;
  ReclusterStatus status_ = load_recluster_status(*store_.read());
  TaskQueue task_queue_;
  /// Declared last, so that the thread is stopped and joined before the other members are
  /// destroyed.
  std::jthread thread_;
};

}  // namespace faultline
