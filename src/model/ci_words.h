// The words in which CI systems give a job's outcome and its pull request.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "faultline/report.h"
#include "model/run_fields.h"

namespace faultline {

/// The outcome that a job's status gives, in any letter case. It is unknown for a job that was
/// cancelled, skipped or is still running, and nullopt for a word that is no status.
std::optional<Outcome> outcome_of_status(std::string_view status);
bool means_cancelled(std::string_view status);

/// A cancelled job did not do all its work, so a pass in its log is no pass of the job. This makes
/// such a report's outcome unknown, unless the CI system gave one.
void doubt_pass_if_cancelled(const RunFields& fields, Outcome given, LogReport& report);

/// Whether the value says that a build is of no pull request, as Travis CI's `false` does.
bool means_no_pull_request(std::string_view value);
/// The number in `7`, `#7` or a link to a pull request.
std::optional<std::int64_t> pull_request_number(std::string_view value);

}  // namespace faultline
