// Reading stored clusters.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "store/db/connection.h"
#include "store/db/page.h"
#include "store/runs/runs.h"

namespace faultline {

struct StoredCluster {
  RowId row = 0;
  std::string project;
  Cluster cluster;
};

/// The id that starts with `prefix`, which `is_id_prefix` must accept. An empty `project` means
/// any. Throws Error if it is shorter than an id, and no cluster or several have it.
std::uint64_t resolve_cluster_id(Connection& database, const std::string& project,
                                 std::string_view prefix);
/// The cluster with this id, or the one that it was merged into. Throws Error if there is none.
StoredCluster load_cluster(Connection& database, std::uint64_t id);

/// Largest first, counting only the failures of runs that pass the filter.
Page<StoredCluster> list_clusters(Connection& database, const RunFilter& filter,
                                  const PageRequest& request);

/// Visits the clusters that have failures, the latest founded first, until `visit` returns false.
void for_each_cluster(Connection& database, const std::string& project,
                      const std::function<bool(const StoredCluster&)>& visit);

/// The message that gives the cluster its title.
Message load_title_message(Connection& database, RowId cluster);

struct DailyCount {
  Time day;
  std::uint64_t failures = 0;
};

/// Oldest first.
std::vector<DailyCount> load_daily_counts(Connection& database, RowId cluster);

/// The message that the cluster's id stays with.
RowId founder_of(Connection& database, RowId cluster);

/// One failure in a cluster.
struct Sighting {
  RowId run = 0;
  Time at;
  /// 0 and empty outside any test.
  RowId test = 0;
  std::string test_name;
};
/// The latest first.
std::vector<Sighting> load_sightings(Connection& database, RowId cluster, std::size_t limit);
std::optional<Time> first_sighting(Connection& database, RowId cluster);
/// Of the latest upload that it is in.
std::optional<Time> last_sighting(Connection& database, RowId cluster);

struct SignatureExample {
  std::uint64_t signature = 0;
  std::string title;
};
/// The oldest first.
std::vector<SignatureExample> load_signatures(Connection& database, RowId cluster,
                                              std::size_t limit);

}  // namespace faultline
