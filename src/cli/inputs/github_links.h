#pragma once

#include <string>
#include <vector>

#include "cli/inputs/inputs.h"
#include "github/account.h"

namespace faultline::cli {

/// Downloads the log of a job, or those of a run's failed jobs, or of all its jobs if none failed.
/// The link only names them: it is the account's API that is asked.
std::vector<Input> inputs_at_github(const std::string& link, const github::Account& account);

}  // namespace faultline::cli
