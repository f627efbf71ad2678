// Storing, through the API, what commits changed in a checkout.
#pragma once

#include <cstdint>
#include <string>

#include "cli/api/endpoint.h"
#include "model/commit_diff.h"

namespace faultline::cli {

/// `--checkout`, which the environment and the configuration can set too.
Flags checkout_flag(std::string& checkout);

/// Reads the range from git and stores it. Throws Error if either fails.
void upload_diffs(Endpoint& endpoint, const std::string& project, const std::string& checkout,
                  const CommitRange& range);

/// Does `upload_diffs` for each range that a stored run lacks. It only prints a warning if that
/// fails, since suspects must not decide whether a CI job passes.
void upload_missing_diffs(Endpoint& endpoint, const std::string& project,
                          const std::string& checkout, std::uint64_t run);

}  // namespace faultline::cli
