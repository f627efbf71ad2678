// The outline of a stored log: where its CI steps begin.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

struct LogStep {
  std::string name;
  /// The step's first line. A step lasts until the next step begins.
  LineNumber line = 0;
};

/// Saves the steps that the current parser found in the run's log. Does nothing if the run no
/// longer exists.
void save_outline(Connection& database, RowId run, std::span<const LogStep> steps);
/// Returns nothing if the run has no outline, or has one from another version of the parser.
std::optional<std::vector<LogStep>> load_outline(Connection& database, RowId run);

}  // namespace faultline
