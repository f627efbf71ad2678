// Finding one's way in a stored log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

struct LogStep {
  std::string name;
  /// It lasts until the next one's.
  LineNumber line = 0;
};

/// At most 10,000. It parses the stored text again.
std::vector<LogStep> find_steps(Connection& database, RowId run);

/// The first `limit` lines, from line `first` on, that hold `text` in any letter case.
std::vector<LineNumber> search_log(Connection& database, RowId run, std::string_view text,
                                   LineNumber first, std::size_t limit);

/// Whole lines as a terminal is left showing them: no colour, redraws or carriage returns.
std::string without_escapes(std::string_view lines);

}  // namespace faultline
