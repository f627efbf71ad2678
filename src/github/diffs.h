#pragma once

#include <string_view>
#include <vector>

#include "github/api.h"
#include "model/commit_diff.h"

namespace faultline::github {

/// Returns what a range of OWNER/REPO changed, newest commit first. It takes one request, and on
/// trunk one more for each commit. Returns nothing if the range is too long, or if its base is not
/// among its head's first parents. Throws Error as Api does.
std::vector<CommitDiff> fetch_diffs(Api& api, std::string_view repository,
                                    const CommitRange& range);

}  // namespace faultline::github
