#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "faultline/rules.h"
#include "model/commit_diff.h"
#include "model/limits.h"
#include "model/policy.h"
#include "model/run_fields.h"
#include "service/admin/quarantine_requests.h"
#include "service/admin/retention.h"
#include "service/admin/token_registry.h"
#include "service/background_tasks.h"
#include "service/history/verdicts.h"
#include "service/ingest/bundle.h"
#include "service/ingest/incremental_clusterer.h"
#include "service/ingest/rereader.h"
#include "service/ingest/upload_noise.h"
#include "service/owners/owner_registry.h"
#include "service/recluster/recluster_job.h"
#include "service/search/wording_index.h"
#include "store/admin/deliveries.h"
#include "store/clusters/decisions.h"
#include "store/db/store.h"
#include "store/runs/runs.h"
#include "triage/explanation.h"
#include "verdict/gate.h"

namespace faultline {

/// Owns a database, and is the only way to change it. To query it, pass a snapshot from `read` to
/// a function of service/history or store. Any thread may call, and every write is on disk when
/// its function returns, unless `defer_commits` has been called.
class Service {
 public:
  /// The runs that one uploaded file became.
  struct Upload {
    std::vector<Receipt> runs;
    /// The file was an archive that held several logs.
    bool is_list = false;
    /// These keep retention from removing the runs until the upload has been answered.
    std::vector<Retention::Hold> holds;
    /// The files in an archive that were not read.
    std::vector<SkippedFile> skipped;
  };

  /// A log or an archive to store. The caller owns the descriptor.
  struct LogFile {
    int descriptor;
    RunFields fields;
  };

  /// The figures that an operator watches.
  struct Statistics {
    std::uint64_t runs = 0;
    std::uint64_t database_bytes = 0;
    std::uint64_t free_disk_bytes = 0;
    std::uint64_t pending_deliveries = 0;
    std::uint64_t failed_deliveries = 0;
    /// When the latest re-clustering ended; absent unless it succeeded and was no dry run.
    std::optional<Time> reclustered_at;
  };

  Service(const std::filesystem::path& database, Store::Access access, Rules rules = {},
          ReadingLimits limits = {});

  /// A read-only view of the database, whose queries throw Error once the deadline has passed.
  Store::Snapshot read(Deadline deadline = {}) { return store_.read(deadline); }
  /// The folder for temporary files, which is on the database's disk.
  std::filesystem::path temporary_directory() const { return store_.directory(); }
  const Rules& rules() const { return rules_; }
  const Policy& policy() const;
  Statistics statistics(Connection& database) const;
  /// From now on, fills the caches of known noise and outlines on a thread of its own, and not in
  /// the calls that need them. A server calls this once, before its first request.
  void start_background_tasks() { background_.start(); }

  // Runs.

  /// Stores every log in the file, or none.
  Upload ingest(int descriptor, const RunFields& fields);
  /// The same for several files, from a caller with `grant`. If that is only for pull requests, the
  /// rules in upload_policy.h apply. The caller checks the grant's scope and project.
  /// `wait_for_turn`, unless it is empty, is called before each step that depends on earlier
  /// uploads. It blocks until those are stored, or throws to abandon this one.
  Upload ingest(std::span<const LogFile> files, const Grant& grant,
                const std::function<void()>& wait_for_turn = {});
  /// From now on, small uploads may share a transaction. They are then on disk, and seen by `read`,
  /// only after `commit_uploads`; if that throws, they are lost. This is for a process that does
  /// nothing but store many files in turn.
  void defer_commits() { defers_commits_ = true; }
  void commit_uploads() { store_.commit_deferred(); }
  /// How many shared transactions have been committed, by `commit_uploads` or by any other write.
  std::uint64_t deferred_commits() const { return store_.deferred_commits(); }
  /// Every upload so far is on disk once `deferred_commits` has reached this.
  std::uint64_t commits_for_uploads() const { return commits_for_uploads_; }
  /// Loads a run that `ingest` has returned, even if it has not been committed yet.
  StoredRun load_uploaded_run(RowId run);
  /// Stores logs that a worker has parsed. Throws Error if one is not of `project`.
  Upload ingest(const Bundle& bundle, const std::string& project);
  /// Has `watcher` called for each new run, in the transaction that stores it. Call this before
  /// the first upload.
  void watch_runs(std::function<void(Connection&, RowId)> watcher) {
    watcher_ = std::move(watcher);
  }
  /// Returns the CI steps of a run's log. If an older parser read the run, this parses the log
  /// again and stores the result.
  std::vector<LogStep> steps_of(Connection& database, RowId run);
  /// Removes a run, and the messages and tests that no other run has. Throws Error if there is no
  /// such run.
  void erase(RowId run);
  /// Removes the oldest runs until the policy holds, and returns how many it removed.
  std::uint64_t prune(const RetentionPolicy& policy, const std::stop_token& stop = {}) {
    return retention_.enforce(policy, stop);
  }
  /// Has an upload wait for `prune` with this policy when the disk would otherwise fill. Call this
  /// before the first upload.
  void prune_when_short_of_room(const RetentionPolicy& policy) {
    retention_.set_standing_policy(policy);
  }

  /// Stores what the commits of a range changed, for a caller with `grant`. Throws Error if the
  /// project has no run at the range's head, or if the grant is for pull requests and the range is
  /// trunk's.
  void store_diffs(const std::string& project, const CommitRange& range,
                   std::vector<CommitDiff> diffs, const Grant& grant);

  // Verdicts.

  /// Parses again those of the runs that an older parser read, unless the database is read-only.
  void update_runs(std::span<const RowId> runs);
  /// Does `update_runs` for the runs and for every run that their verdicts rest on. Call it before
  /// taking the snapshot to judge them in.
  void update_evidence(std::span<const RowId> runs);
  void update_evidence(const CheckRequest& request);
  Check check(Connection& database, const CheckRequest& request) const;
  /// Says how a test's failure, or with no `test` the run's cause, was found and signed.
  Explanation explain(RowId run, std::string_view test);
  /// Says how a message is signed. Only the signature and its trace are filled in.
  Explanation explain(const Message& message) const;

  // Clusters.

  /// The index to pass to `find_similar_clusters`.
  WordingIndex& wording_index() { return wording_index_; }
  /// Records or undoes a person's decision, and returns once the clusters show it.
  Decision decide(const Decision& decision);
  Decision undo(RowId decision, const Stamp& stamp);
  /// Starts the nightly job on a thread of its own. Throws Error if it is running already.
  ReclusterStatus start_reclustering(const ReclusterOptions& options) {
    return recluster_job_.start(options);
  }
  ReclusterStatus recluster_status() const { return recluster_job_.status(); }
  void wait_for_reclustering() { recluster_job_.wait(); }
  /// The next task of a distributed re-clustering, for a worker; absent if none is waiting.
  std::optional<std::string> take_worker_task() { return recluster_job_.task_queue().take(); }
  /// Hands in what a worker made of a task. Throws Error if the worker has another seal.
  void accept_worker_result(std::string_view result);

  // Owners. OwnerRegistry has the contracts, and OwnerFinder reads from it.

  OwnerRegistry& owners() { return owners_; }

  // Quarantines.

  /// Throws Error if no stored test has the name, or the expiry has passed.
  Quarantine quarantine(const QuarantineRequest& request);
  /// Ends a quarantine and returns it. Throws Error if it is released already.
  Quarantine release(RowId quarantine, const Stamp& stamp);
  /// Adds the listed quarantines that are not active yet and returns those, so that an import can
  /// be repeated.
  std::vector<Quarantine> import_quarantines(const QuarantineImport& list);
  /// Makes the quarantines that came from the issue at `link` exactly those in `wanted`.
  void set_issue_quarantines(const std::string& project, const std::string& link,
                             std::vector<Quarantine> wanted, const Stamp& stamp);

  // Deliveries.

  /// Queues each delivery that is not pending or done already.
  void deliver_once(std::span<const Delivery> deliveries);
  /// Queues the delivery even if it is done or under way.
  void deliver_again(const Delivery& delivery);
  /// Saves what came of an attempt at the delivery.
  void record_attempt(const Delivery& delivery);
  /// Queues a failed delivery again and returns it. Throws Error unless it has failed.
  Delivery retry(RowId delivery);
  /// Removes the deliveries of these kinds that were done before `time`.
  void expire_deliveries(std::initializer_list<std::string_view> kinds, Time time);

  // Tokens. TokenRegistry has the contracts.

  const TokenRegistry& tokens() const { return tokens_; }
  TokenRegistry::Issued issue_token(const std::string& name, const Grant& grant) {
    return tokens_.create(name, grant);
  }
  AccessToken revoke_token(std::string_view name_or_id) { return tokens_.revoke(name_or_id); }
  void set_admin_token(std::string_view secret) { tokens_.set_admin_token(secret); }

 private:
  Upload store_bundle(const Bundle& bundle);
  void write_upload(const Bundle& bundle, std::uint64_t free_bytes,
                    const std::function<void(Connection&)>& work);
  Decision take_effect(RowId id);
  bool may_update_runs();

  Store store_;
  Rules rules_;
  ReadingLimits limits_;
  std::function<void(Connection&, RowId)> watcher_;
  /// Its tasks use `store_` and `rules_`, so it is declared after them.
  BackgroundTasks background_;
  UploadNoise upload_noise_{store_, policy(), background_};
  TokenRegistry tokens_{store_};
  OwnerRegistry owners_{store_};
  WordingIndex wording_index_{store_};
  IncrementalClusterer clusterer_{store_, rules_};
  Rereader rereader_{store_, rules_, limits_, clusterer_};
  /// Set once no run is from an older parser. New runs never are, so it stays set.
  std::atomic<bool> is_up_to_date_ = false;
  bool defers_commits_ = false;
  std::atomic<std::uint64_t> commits_for_uploads_ = 0;
  /// What `deferred_commits` will be once every passing run has been committed.
  std::atomic<std::uint64_t> commits_for_passes_ = 0;
  ReclusterJob recluster_job_{store_, rules_, clusterer_, rereader_};
  Retention retention_{store_, recluster_job_, clusterer_};
};

}  // namespace faultline
