#pragma once

#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// Records which of a test's parameters, given as its runner prints them, the message repeats.
void note_parameters(Message& message, std::string_view parameters);

}  // namespace faultline
