#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {

/// Returns the clusters whose title contains or resembles a pasted message, best first.
///
/// The match is looser than clustering, since a person judges the result: most of the words of the
/// shorter text must be in the longer. Words with digits vary between runs, so they only break
/// ties.
std::vector<StoredCluster> find_similar_clusters(Connection& database, const std::string& project,
                                                 std::string_view message, std::size_t limit);

}  // namespace faultline
