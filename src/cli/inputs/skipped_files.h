#pragma once

#include <string_view>
#include <vector>

#include "model/skipped_file.h"

namespace faultline::cli {

/// Names on standard error the files of `archive` that were not read: all that may be logs, and the
/// first few of the others.
void print_skipped(std::string_view archive, const std::vector<SkippedFile>& skipped);

}  // namespace faultline::cli
