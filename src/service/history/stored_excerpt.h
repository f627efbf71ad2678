#pragma once

#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

/// Reads the value for LogReport::excerpt from a run's stored log, in which `line` is the cause.
std::vector<LogLine> load_excerpt(Connection& database, RowId run, LineNumber line);

}  // namespace faultline
