#pragma once

#include <string>
#include <string_view>

#include "faultline/rules.h"

namespace faultline {

/// One line that two processes share only if they would make the same of any log: the version, and
/// a digest of the rules. Every bundle, shard and result starts with its maker's.
std::string seal_of(const Rules& rules);

/// Removes the seal that `bytes` start with. Throws Error if it is not that of these rules.
void consume_seal(std::string_view& bytes, const Rules& rules);

}  // namespace faultline
