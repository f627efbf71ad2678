// What commits and pull requests changed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/commit_diff.h"
#include "store/db/connection.h"

namespace faultline {

/// Stores the diffs of a range, in place of any that the same commits have. They are removed with
/// the last run at the range's head. Throws Error if no run has that commit.
void save_diffs(Connection& database, const std::string& project, const CommitRange& range,
                std::span<const CommitDiff> diffs);

/// Whether the stored diffs lead from the range's head, by first parents, to its base.
bool has_diffs(Connection& database, const std::string& project, const CommitRange& range);

/// Returns the range's diffs, newest first; or none, unless it has all of them.
std::vector<CommitDiff> load_diffs(Connection& database, const std::string& project,
                                   const CommitRange& range);

}  // namespace faultline
