#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {

/// The clusters whose title is most like a pasted message, or holds it; the best first.
///
/// This is looser than clustering, since a person judges the result: most of the shorter one's
/// words must be in the other. Words with digits vary, so they only break ties.
std::vector<StoredCluster> find_similar_clusters(Connection& database, const std::string& project,
                                                 std::string_view message, std::size_t limit);

}  // namespace faultline
