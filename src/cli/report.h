// The reports that triage and explain print.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "faultline/triage.h"
#include "service/explanation.h"

namespace faultline::cli {

enum class Detail : std::uint8_t { one_screen, everything };

/// The logs must have been triaged together.
std::string format_triage(std::span<const LogReport> logs, Detail detail);
std::string format_explanation(const LogReport& log, const Explanation& explanation);

}  // namespace faultline::cli
