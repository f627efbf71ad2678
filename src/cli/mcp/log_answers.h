// The answers about logs, whether they are files or a stored run.
#pragma once

#include <string>

#include "cli/mcp/sources.h"

namespace faultline::cli::mcp {

/// The problem whose id, or the id of one of whose clusters, starts with `prefix`; null if none
/// does. Throws Error if several do.
const Problem* find_problem(const OpenLogs& opened, const std::string& prefix);

/// Adds the lines from `first` to `last` of the log with this number, counted from 1. The number
/// may be absent if there is only one log.
void add_log_lines(Brief& brief, const OpenLogs& opened, std::optional<std::uint64_t> log,
                   LineNumber first, std::optional<LineNumber> last);

/// Adds the lines that hold `text`, from line `first` on, in one log or else in all of them.
void add_matching_lines(Brief& brief, const OpenLogs& opened, std::optional<std::uint64_t> log,
                        LineNumber first, const std::string& text);

}  // namespace faultline::cli::mcp
