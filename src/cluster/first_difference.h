#pragma once

#include <optional>
#include <string>

#include "faultline/report.h"

namespace faultline {

/// Where the two values of a failed comparison part, such as `{' and {None` for
/// `{None: 1} != {'a': 1}`: the last token that they share, and the next of each. Nothing if the
/// message does not show two values, they differ from their start, or one is empty.
std::optional<std::string> first_difference_in(const Message& message);

}  // namespace faultline
