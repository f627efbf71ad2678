// The body of `POST /diffs`, which the command line writes and the route reads.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/commit_diff.h"

namespace faultline {

std::string diffs_to_json(std::span<const CommitDiff> diffs);

/// Throws Error, which names the field, if the text is not such a document.
std::vector<CommitDiff> diffs_from_json(std::string_view text);

}  // namespace faultline
