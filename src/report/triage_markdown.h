// A triage as GitHub Actions shows it. Nothing in a log can become markup or a command.
#pragma once

#include <span>
#include <string>

#include "faultline/triage.h"
#include "model/ownership.h"

namespace faultline {

/// The step's summary, kept far below the 1 MiB at which GitHub drops one.
std::string summary_in_markdown(std::span<const LogReport> logs, std::span<const Problem> problems,
                                const ProblemOwners& owners = {});

/// A workflow command for each of the first problems; GitHub shows ten errors for a step.
std::string annotations_for(std::span<const LogReport> logs, std::span<const Problem> problems);

}  // namespace faultline
