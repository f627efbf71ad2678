// A reading is one parse of a run's log; a newer parser may read the log again. These tables hold
// the version of the parser, the scopes of the failures, and the signs that the list of failures
// may be incomplete: early stops and unlisted errors.
#pragma once

#include <optional>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"
#include "store/db/steps.h"

namespace faultline {

/// An SQL expression for the scope of the failure `f`.
constexpr std::string_view scope_of_failure = R"((
      SELECT scope FROM scopes WHERE run_id = f.run_id AND first_ordinal <= f.ordinal
      ORDER BY first_ordinal DESC LIMIT 1))";

/// Replaces the run's scopes, early stops and unlisted errors with those of `report`, and records
/// that the present parser read it. `given` is the outcome that came with the upload.
void write_reading(Steps& steps, RowId run, const LogReport& report, Outcome given);

std::vector<EarlyStop> load_early_stops(Connection& database, RowId run);
std::vector<UnlistedError> load_unlisted_errors(Connection& database, RowId run);
/// Returns the outcome that came with the upload, or nothing if the run was stored by a release
/// that did not record it.
std::optional<Outcome> load_given_outcome(Connection& database, RowId run);

/// Whether the run was last read by an older version of the parser.
bool is_outdated(Connection& database, RowId run);
std::uint64_t count_outdated_runs(Connection& database);
/// Returns up to `limit` outdated runs in order of id, starting after the run `after`.
std::vector<RowId> list_outdated_runs(Connection& database, RowId after, std::size_t limit);

}  // namespace faultline
