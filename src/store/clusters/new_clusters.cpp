#include "store/clusters/new_clusters.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "store/clusters/reach.h"

namespace faultline {
namespace {

/// A row of daily_counts: its day, then its message.
using CountKey = std::pair<std::int64_t, RowId>;

class NewClusterLister {
 public:
  NewClusterLister(Connection& database, const RunFilter& filter, const PageRequest& request,
                   const ClusterTest& is_wanted)
      : database_(database),
        filter_(filter),
        is_wanted_(is_wanted),
        first_day_(
            std::chrono::floor<std::chrono::days>(filter.since.value()).time_since_epoch().count()),
        after_(request.after.value_or(Cursor{INT64_MAX, INT64_MAX})),
        page_(request) {}

  /// Walks the period's daily counts from the newest, and lists each cluster at its earliest one.
  Page<StoredCluster> list_by_daily_counts() {
    constexpr std::string_view sql = R"(
      SELECT d.day, d.message_id, c.id, c.public_id
      FROM daily_counts d INDEXED BY daily_counts_by_day
      CROSS JOIN messages m ON m.id = d.message_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      CROSS JOIN clusters c ON c.id = s.cluster_id)";
    Conditions conditions;
    conditions.add("d.day >= ? AND (d.day, d.message_id) < (?, ?) AND d.failures > 0",
                   {first_day_, after_.major, after_.minor});
    conditions.add_if("d.day * 86400 < ?", filter_.until);
    conditions.add_if("m.project_id = (SELECT id FROM projects WHERE name = ?)", filter_.project);
    std::map<RowId, std::optional<CountKey>> earliest_known;  // by cluster
    for (Rows row = conditions.query(database_, sql, "ORDER BY d.day DESC, d.message_id DESC");
         row.next();) {
      const CountKey key{row.integer(), row.integer()};
      const RowId cluster = row.integer();
      std::optional<CountKey>& earlier = earliest_known[cluster];
      if (!earlier || *earlier >= key) earlier = find_count_before(cluster, key);
      if (earlier || !select_failures("1", cluster, filter_).next()) continue;
      const StoredCluster stored = load_cluster(database_, row.unsigned_integer());
      if (is_listed(stored) && !page_.offer(stored, {key.first, key.second})) break;
    }
    return page_.take();
  }

  /// Lists those that are new among the clusters of the filter's runs, the last created first.
  Page<StoredCluster> list_among(const LatestReaches& matching) {
    std::vector<StoredCluster> clusters;
    clusters.reserve(matching.by_cluster.size());
    for (const auto& [id, reach] : matching.by_cluster) {
      clusters.push_back(load_cluster(database_, id));
    }
    std::ranges::sort(clusters, std::greater{}, &StoredCluster::row);
    for (const StoredCluster& stored : clusters) {
      if (stored.row >= after_.minor || find_count_before(stored.row, {first_day_, 0})) continue;
      if (is_listed(stored) && !page_.offer(stored, {0, stored.row})) break;
    }
    return page_.take();
  }

 private:
  bool is_listed(const StoredCluster& stored) {
    return began_in_period(stored) && (!is_wanted_ || is_wanted_(stored.cluster.id));
  }

  /// Returns any of the cluster's daily counts that is before `key`.
  std::optional<CountKey> find_count_before(RowId cluster, CountKey key) {
    constexpr std::string_view sql = R"(
      SELECT d.day, d.message_id FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN daily_counts d ON d.message_id = m.id
      WHERE s.cluster_id = ?1 AND d.day <= ?2 AND (d.day < ?2 OR m.id < ?3) AND d.failures > 0)";
    Rows row = database_.query(sql, {cluster, key.first, key.second});
    if (!row.next()) return std::nullopt;
    return CountKey{row.integer(), row.integer()};
  }

  /// For a cluster that has no failure before the period's first day: whether it has none in the
  /// hours of that day before the period either. The failures of pruned runs are taken to be older.
  bool began_in_period(const StoredCluster& stored) {
    if (!find_count_before(stored.row, {first_day_ + 1, 0})) return true;
    Rows count = select_failures("count(*)", stored.row, {.since = filter_.since});
    return count.next() && count.unsigned_integer() == stored.cluster.failures;
  }

  Rows select_failures(std::string_view columns, RowId cluster, const RunFilter& filter) {
    constexpr std::string_view tables = R"(
      FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN failures f ON f.basis_id = m.id
      CROSS JOIN runs r ON r.id = f.run_id)";
    Conditions conditions;
    conditions.add("s.cluster_id = ? AND f.counted", {cluster});
    conditions.add(filter.conditions());
    return conditions.query(database_, concat({"SELECT ", columns, tables}), "");
  }

  Connection& database_;
  const RunFilter& filter_;
  const ClusterTest& is_wanted_;
  std::int64_t first_day_;
  Cursor after_;
  PageBuilder<StoredCluster> page_;
};

}  // namespace

Page<StoredCluster> list_new_clusters(Connection& database, const RunFilter& filter,
                                      const PageRequest& request, const ClusterTest& is_wanted) {
  NewClusterLister lister(database, filter, request, is_wanted);
  // A filter that few runs match would turn down nearly all of the period's new clusters.
  const bool selects_runs =
      !concat({filter.job, filter.branch, filter.platform, filter.label}).empty();
  if (selects_runs) {
    const LatestReaches matching = load_latest_reaches(database, filter);
    if (!matching.is_sample) return lister.list_among(matching);
  }
  return lister.list_by_daily_counts();
}

}  // namespace faultline
