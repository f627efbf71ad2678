#pragma once

#include <string>
#include <string_view>

#include "faultline/rules.h"

namespace faultline {

/// Returns the seal: one line with faultline's version, the version of the packed layout and a
/// digest of the rules. Two processes with the same seal get the same result from any log. Every
/// bundle, task and task result starts with the seal of the process that made it.
std::string seal_of(const Rules& rules);

/// Removes the seal from the start of `bytes`. Throws Error unless it equals `seal_of(rules)`.
void consume_seal(std::string_view& bytes, const Rules& rules);

}  // namespace faultline
