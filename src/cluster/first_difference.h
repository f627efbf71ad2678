#pragma once

#include <optional>
#include <string>

#include "faultline/report.h"

namespace faultline {

/// Where the two values of a failed comparison first differ: the last token that they share,
/// followed by the next of each. For `{None: 1} != {'a': 1}` it is `{' and {None`. Empty if the
/// message does not show two values, they differ from their start, or one is empty.
std::optional<std::string> first_difference_in(const Message& message);

}  // namespace faultline
