// What is kept of how a run's log was read: the parser's version, and the parts of the report that
// say what the log leaves open.
#pragma once

#include <optional>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

/// The scope of the failure `f`, for a list of columns.
constexpr std::string_view scope_of_failure = R"((
      SELECT scope FROM scopes WHERE run_id = f.run_id AND first_ordinal <= f.ordinal
      ORDER BY first_ordinal DESC LIMIT 1))";

/// Replaces what the run has, and marks it as read by this parser.
void write_reading(Connection& database, RowId run, const LogReport& report, Outcome given);

std::vector<EarlyStop> load_early_stops(Connection& database, RowId run);
std::vector<UnlistedError> load_unlisted_errors(Connection& database, RowId run);
/// The outcome that came with the upload. Nothing for a run from before that was recorded.
std::optional<Outcome> load_given_outcome(Connection& database, RowId run);

/// An outdated run is one that an older parser read.
bool is_outdated(Connection& database, RowId run);
std::uint64_t count_outdated_runs(Connection& database);
/// The first `limit` after the run `after`.
std::vector<RowId> list_outdated_runs(Connection& database, RowId after, std::size_t limit);

}  // namespace faultline
