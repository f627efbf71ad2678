// Reads the owners of a repository that is checked out on this machine.
#pragma once

#include <filesystem>
#include <optional>

#include "model/ownership.h"

namespace faultline::cli {

/// The CODEOWNERS and the tracked files of the git checkout that `folder` is in. Returns nothing if
/// it is in none, or that has no CODEOWNERS. Throws Error if either cannot be read.
std::optional<OwnerFiles> read_checkout_owners(const std::filesystem::path& folder);

}  // namespace faultline::cli
