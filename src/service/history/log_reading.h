// Navigation and search within a stored log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"
#include "store/runs/outlines.h"

namespace faultline {

/// Returns the log's CI steps by parsing it again. This is for a run that has no stored outline.
std::vector<LogStep> find_steps(Connection& database, RowId run);

/// Returns the first `limit` lines, from line `first` on, that contain `text` in any letter case.
std::vector<LineNumber> search_log(Connection& database, RowId run, std::string_view text,
                                   LineNumber first, std::size_t limit);

/// Returns whole lines as a terminal would finally show them: without colour, redrawn text or
/// carriage returns.
std::string without_escapes(std::string_view lines);

}  // namespace faultline
