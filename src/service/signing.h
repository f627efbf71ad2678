#pragma once

#include <span>
#include <vector>

#include "faultline/report.h"
#include "faultline/rules.h"
#include "normalise/signature.h"

namespace faultline {

/// What `triage` does to the logs, without its summary. Returns their distinct signatures.
std::vector<Signature> sign_and_cluster(std::span<LogReport> logs, const Rules& rules);

}  // namespace faultline
