// Navigation and search within a stored log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

struct LogStep {
  std::string name;
  /// The step's first line. A step lasts until the next step begins.
  LineNumber line = 0;
};

/// Returns the log's CI steps, up to 10,000. Steps are not stored, so this parses the log again.
std::vector<LogStep> find_steps(Connection& database, RowId run);

/// Returns the first `limit` lines, from line `first` on, that contain `text` in any letter case.
std::vector<LineNumber> search_log(Connection& database, RowId run, std::string_view text,
                                   LineNumber first, std::size_t limit);

/// Returns whole lines as a terminal would finally show them: without colour, redrawn text or
/// carriage returns.
std::string without_escapes(std::string_view lines);

}  // namespace faultline
