// The wordings of clusters, for search. A wording is a signature, with the title of one message.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {

struct Wording {
  RowId signature = 0;
  RowId project = 0;
  /// The signature's text, in which what varies is masked.
  std::string masked_text;
  /// The title of the signature's first message.
  std::string title;
  StoredCluster cluster;
};

/// Visits the wordings whose signature has a higher row than `after`, in the order of those rows.
void for_each_wording(Connection& database, RowId after,
                      const std::function<void(const Wording&)>& visit);
/// Returns nothing if there is no such signature.
std::optional<Wording> load_wording(Connection& database, RowId signature);

/// Returns a checksum of the rows and hashes of up to `count` signatures, from the row `last` back.
std::uint64_t checksum_of_signatures(Connection& database, RowId last, std::size_t count);

/// Returns the public ids of the clusters of the latest `limit` messages with exactly this title.
/// An empty `project` means every project.
std::vector<std::uint64_t> clusters_with_title(Connection& database, const std::string& project,
                                               std::string_view title, std::size_t limit);
/// Returns the public ids of the clusters that have a signature with this hash.
std::vector<std::uint64_t> clusters_with_signature(Connection& database, const std::string& project,
                                                   std::uint64_t hash);

}  // namespace faultline
