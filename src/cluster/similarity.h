#pragma once

#include "normalise/signature.h"

namespace faultline {

/// The exact check: whether two whole signatures are one cause. Symmetric, and not transitive.
///
/// Merging two bugs hides one, so similar wording is not enough. The two must have the same site,
/// and either one's failed assertions are all among the other's, or their tokens agree except that
///  - a test's parameter stands for any word,
///  - unquoted words may differ in their trailing digits (`float16`, `float32`), and
///  - a long message may add a few values or plain words, but no negation, name, code or quotation.
bool same_cause(const Signature& a, const Signature& b);

}  // namespace faultline
