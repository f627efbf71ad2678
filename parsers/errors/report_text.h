#pragma once

#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// The message of a failure in a structured report, which gives a short `summary` and a `body` in
/// the runner's own style. It is the message that the runner's console would have led to.
Message message_from_report(std::string_view test, std::string_view summary, std::string_view body);

}  // namespace faultline
