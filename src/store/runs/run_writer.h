// Writes a run and everything that its report holds. Call these functions inside Store::write, or
// with a Slices.
#pragma once

#include <cstdint>
#include <vector>

#include "faultline/report.h"
#include "model/run_fields.h"
#include "store/clusters/placement.h"
#include "store/db/steps.h"
#include "store/runs/log_text.h"
#include "store/runs/outlines.h"

namespace faultline {

/// A run that is ready to be stored: its log is parsed and compressed, and its failures have their
/// signatures.
struct NewRun {
  RunFields fields;
  /// The job's name as Policy::key_of_job reduces it.
  std::string job_key;
  LogReport report;
  /// The signatures of the report's failures.
  std::vector<Signature> signatures;
  Spool::Log text;
  /// The key by which a backfill knows the file that the run came from. Empty for other uploads.
  std::string source;
  std::vector<LogStep> steps;
};

/// The result of storing a run.
struct Receipt {
  RowId run = 0;
  /// False if the same text was already stored with the same fields. `run` is then the earlier run.
  bool is_new = false;
};

/// What is needed to place a run's failures in clusters.
struct Signing {
  /// The `signature_digest` of the rules that the signatures were made with.
  std::uint64_t digest = 0;
  Placer placer;
};

/// Stores the run, unless it is stored already. `text` is the file that its frames are in. If the
/// steps are sliced, the run stays hidden until `publish_hidden_runs`.
Receipt write_run(Steps& steps, const NewRun& run, const File& text, const Signing& signing);

/// Whether a run that is still being stored may be this very run, or another of its job at its
/// commit. How this run is counted then depends on that one, so it has to wait.
bool depends_on_hidden_run(Connection& database, const NewRun& run);

/// Records a backfill's key for the file that the run came from, so that the next backfill can skip
/// that file.
void note_source(Connection& database, RowId run, std::string_view key);

/// The result of parsing a stored run's log again.
struct Rereading {
  RowId run = 0;
  /// The outcome that came with the run's upload.
  Outcome given_outcome = Outcome::unknown;
  LogReport report;
  std::vector<Signature> signatures;
};

/// Replaces a stored run's report. The run keeps its id, and no message or cluster is removed.
/// Returns false if the run no longer exists.
bool replace_report(Connection& database, const Rereading& reading, const Signing& signing);

}  // namespace faultline
