#pragma once

#include <span>
#include <vector>

#include "faultline/report.h"
#include "normalise/signature.h"

namespace faultline {

/// Sets `signature` and `inferred` on the failures of one log, and returns the distinct signatures.
///
/// A cut message takes the signature of a whole message that starts with it; failing that, it gets
/// one of its own if it says enough. A missing message takes the signature of its test's other
/// cases, or one that nearly all of a long list of failures have. Otherwise the failure keeps
/// signature 0.
std::vector<Signature> assign_signatures(std::span<Failure> failures, const CustomRules& rules);

}  // namespace faultline
