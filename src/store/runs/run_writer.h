#pragma once

#include <cstdint>
#include <vector>

#include "faultline/report.h"
#include "model/run_fields.h"
#include "store/clusters/placement.h"
#include "store/runs/log_text.h"

namespace faultline {

/// A parsed, signed and spooled log.
struct NewRun {
  RunFields fields;
  std::string job_key;
  LogReport report;
  /// Those of the report's failures.
  std::vector<Signature> signatures;
  Spool::Log text;
  /// A backfill's key for the file that it came from, or empty.
  std::string source;
};

struct Receipt {
  RowId run = 0;
  /// False if the same text was already stored with the same fields.
  bool is_new = false;
};

/// What writing failures needs to place them in clusters.
struct Signing {
  std::uint64_t digest = 0;
  Placer placer;
};

/// `text` holds its frames.
Receipt write_run(Connection& database, const NewRun& run, const File& text,
                  const Signing& signing);

/// A backfill's key for the file that the run came from.
void note_source(Connection& database, RowId run, std::string_view key);

/// A stored run's log, parsed and signed again.
struct Rereading {
  RowId run = 0;
  Outcome given_outcome = Outcome::unknown;
  LogReport report;
  std::vector<Signature> signatures;
};

/// The run keeps its id, and no message or cluster is removed. False if the run has been.
bool replace_report(Connection& database, const Rereading& reading, const Signing& signing);

}  // namespace faultline
