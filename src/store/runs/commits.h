// The commits table. A hash and its abbreviations are one commit.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/change_report.h"
#include "model/run_fields.h"
#include "store/db/connection.h"

namespace faultline {

/// A place in trunk order.
struct TrunkPosition {
  Time time;
  RowId commit = INT64_MAX;
};

/// Stores the run's commit unless the project has it, and keeps the longer of two spellings.
/// Nothing if the run names none. Throws Error if its commit or base is ambiguous.
std::optional<RowId> intern_commit(Connection& database, RowId project, const RunFields& fields,
                                   Time arrival);

/// The stored spelling of the commit that `name` stands for, or `name` if there is none. An empty
/// `project` means any. Throws Error if it is ambiguous.
std::string resolve_commit(Connection& database, const std::string& project, std::string_view name);

/// Nothing if no commit of the project has that name, or several have.
std::optional<TrunkPosition> find_commit(Connection& database, const std::string& project,
                                         std::string_view name);

/// One for each run of the pull request. An empty `project` means any.
std::vector<ChangeReport> load_change_reports(Connection& database, const std::string& project,
                                              std::int64_t pr);

/// Whether the job had not run for `Policy::retirement` before `time`, though the project had
/// tested another commit than `commit` since.
bool is_retired(Connection& database, RowId job, std::string_view commit, Time time);

}  // namespace faultline
