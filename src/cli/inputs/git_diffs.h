#pragma once

#include <string>
#include <vector>

#include "model/commit_diff.h"

namespace faultline::cli {

/// Asks `git` what a range changed in the checkout at `folder`, and returns it newest commit first.
/// Throws Error if git fails, as it does in a clone that is too shallow; if the range is too long;
/// or if its base is not among its head's first parents.
std::vector<CommitDiff> read_git_diffs(const std::string& folder, const CommitRange& range);

}  // namespace faultline::cli
