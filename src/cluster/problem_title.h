#pragma once

#include <span>
#include <string>

namespace faultline {

/// The first title, with "…" in place of each part that varies among the titles that are worded
/// like it. An assertion's title is left whole. `titles` must not be empty.
std::string common_title(std::span<const std::string> titles);

}  // namespace faultline
