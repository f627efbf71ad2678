// The JSON that commands print without a database; docs/api.md describes it.
#pragma once

#include <span>
#include <string>

#include "faultline/triage.h"
#include "model/ownership.h"
#include "triage/explanation.h"
#include "verdict/comparison.h"

namespace faultline {

std::string to_json(std::span<const LogReport> logs, std::span<const Cluster> clusters,
                    std::span<const Problem> problems, const ProblemOwners& owners = {});
std::string to_json(const Explanation& explanation);
std::string to_json(const Comparison& comparison);

}  // namespace faultline
