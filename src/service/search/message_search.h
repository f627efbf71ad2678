#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "faultline/rules.h"
#include "service/search/wording_index.h"
#include "store/clusters/clusters.h"

namespace faultline {

struct MessageSearch {
  /// What a person typed or pasted: part of a message, an error's line, or a stretch of a log.
  std::string text;
  /// Empty for every project.
  std::string project;
  std::size_t limit = 0;
  Deadline deadline;
};

/// Returns the clusters that have an error of the text, then those with a wording or a given title
/// that contains or resembles one. A higher limit only adds to the end of the list.
///
/// The match is looser than clustering, since a person judges the result: most of the words of the
/// shorter text must be in the longer. Words with digits vary between runs, so they only break
/// ties.
std::vector<StoredCluster> find_similar_clusters(Connection& database, WordingIndex& index,
                                                 const Rules& rules, const MessageSearch& search);

}  // namespace faultline
