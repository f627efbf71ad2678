// The briefs of triaged logs, which `triage --brief` and the MCP server share.
#pragma once

#include <cstdint>
#include <vector>

#include "faultline/triage.h"
#include "report/brief.h"
#include "report/log_excerpts.h"

namespace faultline {

/// Logs that were triaged together, from files or from a stored run.
struct TriagedLogs {
  std::vector<LogReport> logs;
  std::vector<Problem> problems;
  LineSource read_lines;
  /// How many failures a stored run has beyond those that were fetched into `logs`.
  std::uint64_t unfetched_failures = 0;
};

/// Adds the outcome, each problem with an example, and the lines of the logs around them.
void add_triage(Brief& brief, const TriagedLogs& triaged);

/// Adds one problem of the logs in depth: each of its clusters, its tests, and its traceback.
void add_problem(Brief& brief, const TriagedLogs& triaged, const Problem& problem);

}  // namespace faultline
