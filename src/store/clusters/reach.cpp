#include "store/clusters/reach.h"

namespace faultline {
namespace {

void count_in(Reach::Counts& counts, std::string_view name) {
  if (name.empty()) return;
  auto found = counts.find(name);
  if (found == counts.end()) found = counts.emplace(name, 0).first;
  ++found->second;
}

}  // namespace

Reach load_reach(Connection& database, const StoredCluster& cluster, const RunFilter& filter) {
  constexpr std::uint64_t sample_size = 20'000;
  constexpr std::string_view sql = R"(
      SELECT r.at, f.test, r.job
      FROM (SELECT m.id FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
            WHERE s.cluster_id = ?1 ORDER BY m.id DESC LIMIT -1) m
      CROSS JOIN failures f ON f.basis_id = m.id
      CROSS JOIN runs r ON r.id = f.run_id)";
  Conditions conditions;
  conditions.add("?1 AND f.counted", {cluster.row});
  conditions.add(filter.conditions());

  // With no filter the totals are stored, so the walk may stop early.
  const bool has_totals = filter.filters_only_project();
  Reach reach;
  std::map<Time, std::uint64_t> days;
  for (Rows row = conditions.query(database, sql, ""); row.next();) {
    ++reach.failures;
    reach.is_sample = has_totals && reach.failures > sample_size;
    if (reach.is_sample) break;
    const Time at = row.time();
    reach.last_seen = std::max(at, reach.last_seen.value_or(at));
    ++days[std::chrono::floor<std::chrono::days>(at)];
    count_in(reach.tests, row.bytes());
    count_in(reach.jobs, row.bytes());
  }
  if (!has_totals) {
    for (const auto& [day, failures] : days) reach.days.push_back({day, failures});
    return reach;
  }
  reach.failures = cluster.cluster.failures;
  reach.days = load_daily_counts(database, cluster.row);
  if (reach.is_sample) reach.last_seen = last_sighting(database, cluster.row);
  return reach;
}

}  // namespace faultline
