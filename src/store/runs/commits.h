// The commits table. A hash and its abbreviations count as one commit.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/change_report.h"
#include "model/run_fields.h"
#include "store/db/connection.h"

namespace faultline {

/// A place in the order of a project's commits. Commits are ordered by time (the commit time, or
/// else the earliest start or the first arrival of a run) and then by row id. The default `commit`
/// comes after every commit of the same time.
struct TrunkPosition {
  Time time;
  RowId commit = INT64_MAX;
};

/// Returns the row of the run's commit, and inserts it if the project lacks it. Of two spellings of
/// a hash, the longer is kept. Returns nothing if the run names no commit. Throws Error if the
/// run's commit or base is ambiguous.
std::optional<RowId> intern_commit(Connection& database, RowId project, const RunFields& fields,
                                   Time arrival);
/// Removes the commit, unless a run has it.
void remove_commit_if_unused(Connection& database, std::optional<RowId> commit);

/// Returns the stored spelling of the commit that `name` stands for, or `name` if no such commit is
/// stored. An empty `project` means any project. Throws Error if `name` is ambiguous.
std::string resolve_commit(Connection& database, const std::string& project, std::string_view name);

/// Returns the position of the commit, or nothing unless exactly one of the project's commits
/// matches `name`.
std::optional<TrunkPosition> find_commit(Connection& database, const std::string& project,
                                         std::string_view name);

/// Returns a ChangeReport for each run of the pull request. An empty `project` means any project.
std::vector<ChangeReport> load_change_reports(Connection& database, const std::string& project,
                                              std::int64_t pr);

/// Whether the job seems to have been removed from CI: at `time` it had not run for
/// `Policy::retirement`, although the project has tested a commit other than `commit` since the job
/// last ran.
bool is_retired(Connection& database, RowId job, std::string_view commit, Time time);

}  // namespace faultline
