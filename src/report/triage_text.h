// The reports that triage, explain and compare print.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "faultline/triage.h"
#include "model/ownership.h"
#include "triage/explanation.h"
#include "verdict/comparison.h"

namespace faultline {

enum class Detail : std::uint8_t { one_screen, everything };

/// "2 failed, 70 passed".
std::string describe_totals(const Totals& totals);

/// The report of logs that were triaged together. `problems` must have been found in those logs.
std::string format_triage(std::span<const LogReport> logs, std::span<const Problem> problems,
                          Detail detail, const ProblemOwners& owners = {});
std::string format_explanation(const LogReport& log, const Explanation& explanation);

std::string format_comparison(std::span<const LogReport> logs, const Comparison& comparison,
                              Detail detail);

}  // namespace faultline
