// Parsing the logs that a command names, with no database.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/inputs/kept_lines.h"
#include "faultline/log_parser.h"
#include "github/account.h"
#include "model/limits.h"
#include "report/triage_brief.h"

namespace faultline::cli {

struct LogOptions {
  /// Files, folders, or links to GitHub Actions.
  std::vector<std::string> logs;
  /// Logs of passing runs, named in the same ways. Their lines are known noise.
  std::vector<std::string> baselines;
  /// "failed" or "passed" if the CI system knows, or else empty.
  std::string outcome;
  github::Account account;
  ReadingLimits limits;
};

/// Parses the logs in parallel, and returns their reports in the order given. `rules` and `options`
/// override the matching fields of `parsing`. Throws Error if none of the files is a log.
std::vector<LogReport> parse_logs(const LogOptions& options, const Rules& rules,
                                  ParseOptions parsing = {});

struct LogsWithLines {
  std::vector<LogReport> logs;
  /// The lines of each log, under its index in `logs`.
  std::shared_ptr<const KeptLines> lines;
};

/// Like parse_logs(), but it keeps the logs' lines too, and so reads one file at a time.
LogsWithLines parse_logs_keeping_lines(const LogOptions& options, const Rules& rules);

/// Triages the logs together, and finds their problems.
TriagedLogs triage_with_lines(LogsWithLines parsed, const Rules& rules);

}  // namespace faultline::cli
