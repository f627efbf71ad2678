// Reads stored clusters. A cluster has two ids: its row (a RowId), which other tables refer to, and
// its public id (a std::uint64_t), which users see.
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

/// Returns the public id that starts with `prefix`, which `is_id_prefix` must accept. A whole id is
/// returned unchecked; for a shorter one, throws Error unless exactly one cluster matches. An empty
/// `project` means any project.
std::uint64_t resolve_cluster_id(Connection& database, const std::string& project,
                                 std::string_view prefix);
/// Returns the cluster with this public id, or the cluster that it was merged into. Throws Error if
/// there is none.
StoredCluster load_cluster(Connection& database, std::uint64_t id);
/// Like `load_cluster`, with the same Error for another project's cluster as for one that does not
/// exist, so that a token for one project learns nothing about the others.
StoredCluster load_cluster_in(Connection& database, const std::string& project, std::uint64_t id);

/// Says by a cluster's public id whether to list it. An empty one lists every cluster.
using ClusterTest = std::function<bool(std::uint64_t)>;

/// Returns clusters, largest first. Their sizes count only the runs that match the filter.
Page<StoredCluster> list_clusters(Connection& database, const RunFilter& filter,
                                  const PageRequest& request, const ClusterTest& is_wanted = {});

/// Returns the message that gives the cluster its title.
Message load_title_message(Connection& database, RowId cluster);

struct DailyCount {
  Time day;
  std::uint64_t failures = 0;
};

/// Returns the cluster's failures on each day (in UTC) on which it had any, oldest first.
std::vector<DailyCount> load_daily_counts(Connection& database, RowId cluster);

/// Returns the cluster's founding message. When re-clustering splits a cluster, the part that holds
/// this message keeps the id.
RowId founder_of(Connection& database, RowId cluster);

/// One failure in a cluster.
struct Sighting {
  RowId run = 0;
  Time at;
  /// The test and its name are 0 and empty for a failure outside any test.
  RowId test = 0;
  std::string test_name;
};
/// Returns up to `limit` of the cluster's failures, latest first.
std::vector<Sighting> load_sightings(Connection& database, RowId cluster, std::size_t limit);
/// Returns the time of the earliest stored run that has the cluster, or nothing if no run has it.
std::optional<Time> first_sighting(Connection& database, RowId cluster);
/// Returns the time of the most recently stored run that has the cluster, or nothing if no run has
/// it.
std::optional<Time> last_sighting(Connection& database, RowId cluster);

/// A signature, with the title of one message that has it.
struct SignatureExample {
  std::uint64_t signature = 0;
  std::string title;
};
/// Returns up to `limit` of the cluster's signatures, oldest first.
std::vector<SignatureExample> load_signatures(Connection& database, RowId cluster,
                                              std::size_t limit);

}  // namespace faultline
