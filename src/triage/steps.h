// The two halves of `triage`.
#pragma once

#include <span>
#include <vector>

#include "faultline/rules.h"
#include "faultline/triage.h"
#include "normalise/signature.h"

namespace faultline {

/// Gives each failure its signature and cluster, and each failed log its cause. Returns the logs'
/// distinct signatures.
std::vector<Signature> cluster_failures(std::span<LogReport> logs, const Rules& rules);

/// The clusters of logs whose failures are clustered already, largest first.
std::vector<Cluster> count_clusters(std::span<const LogReport> logs);

}  // namespace faultline
