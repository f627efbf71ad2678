#pragma once

#include <string>
#include <vector>

#include "cli/inputs/inputs.h"
#include "github/account.h"

namespace faultline::cli {

/// Downloads the logs that a link to GitHub Actions names: one job's, or those of a run's failed
/// jobs, else of its cancelled jobs, else of all. Requests go to the API of `account`, never to the
/// link's host.
std::vector<Input> inputs_at_github(const std::string& link, const github::Account& account);

}  // namespace faultline::cli
