#pragma once

#include <string_view>
#include <vector>

#include "faultline/report.h"
#include "faultline/rules.h"

namespace faultline {

/// Returns the errors to search for in text that a person typed or pasted from a log, as the
/// parsers would have stored them. There are at most a few, and none if the text is blank.
std::vector<Message> find_pasted_errors(std::string_view text, const Rules& rules);

}  // namespace faultline
