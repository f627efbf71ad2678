#pragma once

#include <span>
#include <string>

namespace faultline {

/// The first title, with "…" in place of each part that varies among the titles that are worded
/// like it. That of an assertion is left whole. There must be at least one.
std::string common_title(std::span<const std::string> titles);

}  // namespace faultline
