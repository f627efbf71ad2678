// The two halves of `triage`.
#pragma once

#include <span>
#include <vector>

#include "faultline/rules.h"
#include "faultline/triage.h"
#include "normalise/signature.h"

namespace faultline {

/// Returns the logs' distinct signatures.
std::vector<Signature> sign_and_cluster(std::span<LogReport> logs, const Rules& rules);

/// Of failures that are clustered already; largest first.
std::vector<Cluster> count_clusters(std::span<const LogReport> logs);

}  // namespace faultline
