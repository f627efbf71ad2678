#pragma once

#include <span>
#include <vector>

#include "faultline/report.h"
#include "normalise/signature.h"

namespace faultline {

/// Sets `signature` and `inferred` on the failures of one log, and returns the distinct signatures.
///
/// A cut message borrows the signature of a whole one that it begins; if it begins none, it is a
/// signature of its own. A missing message borrows from its test's other cases, or from a
/// signature that explains nearly all of a long list. Otherwise the failure keeps signature 0.
std::vector<Signature> sign_failures(std::span<Failure> failures, const CustomRules& rules);

}  // namespace faultline
