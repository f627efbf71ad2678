// Parsing the logs that a command names, with no database.
#pragma once

#include <string>
#include <vector>

#include "faultline/log_parser.h"
#include "github/account.h"
#include "model/limits.h"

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

}  // namespace faultline::cli
