// What sets a cluster's failures apart from the passes of the same tests.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/clusters/clusters.h"
#include "verdict/traits.h"

namespace faultline {

/// Returns the platforms, jobs and labels that the failures share, and then their test parameters.
/// `sightings` must be latest first, and not empty.
std::vector<SharedTrait> find_shared_traits(Connection& database, const std::string& project,
                                            std::span<const Sighting> sightings,
                                            const Policy& policy);

}  // namespace faultline
