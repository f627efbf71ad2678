#pragma once

#include <atomic>
#include <filesystem>
#include <vector>

#include "faultline/rules.h"
#include "model/limits.h"
#include "model/policy.h"
#include "model/run_fields.h"
#include "service/admin/keyring.h"
#include "service/admin/retention.h"
#include "service/history/verdicts.h"
#include "service/ingest/arrival.h"
#include "service/ingest/bundle.h"
#include "service/ingest/rereader.h"
#include "service/recluster/recluster_job.h"
#include "store/clusters/decisions.h"
#include "store/db/store.h"
#include "triage/explanation.h"
#include "verdict/gate.h"

namespace faultline {

/// What faultline does with a database. Any thread may call.
class Service {
 public:
  struct Upload {
    std::vector<Receipt> runs;
    /// It was an archive that held several logs.
    bool is_list = false;
    std::vector<Retention::Hold> holds;
  };

  Service(const std::filesystem::path& database, Store::Access access, Rules rules = {},
          ReadingLimits limits = {});

  /// Stores every log in the file, or none. They are on disk when it returns.
  Upload ingest(int descriptor, const RunFields& fields);
  /// Its runs must be of one project.
  Upload ingest(const Bundle& bundle);

  /// `watcher` is called for each new run, in the transaction that stores it. Set it before any is.
  void watch_runs(std::function<void(Connection&, RowId)> watcher) {
    watcher_ = std::move(watcher);
  }

  /// Reads again those of the runs that an older parser read, unless the database is read-only.
  void update_runs(std::span<const RowId> runs);
  /// The same for them and for every run that their verdicts rest on. Call it before taking the
  /// snapshot to judge them in.
  void update_evidence(std::span<const RowId> runs);
  void update_evidence(const CheckRequest& request);
  Check check(Connection& database, const CheckRequest& request) const;

  /// Removes a run and all that only it said. Throws Error if there is none.
  void erase(RowId run);

  Explanation explain(RowId run, std::string_view test);
  /// Only its signature and the trace.
  Explanation explain(const Message& message) const;

  /// Both return once the clusters show it.
  Decision decide(const Decision& decision);
  Decision undo(RowId decision, const Stamp& stamp);

  const Rules& rules() const { return rules_; }
  const Policy& policy() const;
  Store& store() { return store_; }
  Keyring& keyring() { return keyring_; }
  Retention& retention() { return retention_; }
  ReclusterJob& recluster_job() { return recluster_job_; }

 private:
  Decision take_effect(RowId id);
  bool may_update_runs();

  Store store_;
  Rules rules_;
  ReadingLimits limits_;
  std::function<void(Connection&, RowId)> watcher_;
  Keyring keyring_{store_};
  ArrivalPlacement placement_{store_, rules_};
  Rereader rereader_{store_, rules_, limits_, placement_};
  std::atomic<bool> is_up_to_date_ = false;  // no run is outdated, so none ever will be
  ReclusterJob recluster_job_{store_, rules_, placement_, rereader_};
  Retention retention_{store_, recluster_job_, placement_};
};

}  // namespace faultline
