#include "store/clusters/reach.h"

#include <algorithm>
#include <chrono>

namespace faultline {
namespace {

void count_in(Reach::Counts& counts, std::string_view name) {
  if (name.empty()) return;
  auto found = counts.find(name);
  if (found == counts.end()) found = counts.emplace(name, 0).first;
  ++found->second;
}

/// Sets the reach's totals to the cluster's own, and its days to those of its newest messages.
void use_stored_counts(Connection& database, const StoredCluster& cluster, std::int64_t messages,
                       Reach& reach) {
  constexpr std::string_view newest_messages = R"(
      WITH newest AS (
        SELECT m.id FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
        WHERE s.cluster_id = ? ORDER BY s.id DESC, m.signing DESC, m.id DESC LIMIT ?))";
  static const std::string days_sql = concat({newest_messages, R"(
      SELECT d.day * 86400, sum(d.failures)
      FROM newest CROSS JOIN daily_counts d ON d.message_id = newest.id
      GROUP BY d.day HAVING sum(d.failures) > 0 ORDER BY d.day)"});
  static const std::string last_seen_sql = concat({newest_messages, R"(
      SELECT max(at) FROM newest
      CROSS JOIN runs r ON r.id = (SELECT max(run_id) FROM failures WHERE basis_id = newest.id))"});
  reach.failures = cluster.cluster.failures;
  reach.inferred = cluster.cluster.inferred;
  reach.days.clear();
  std::uint64_t dated = 0;
  for (Rows row = database.query(days_sql, {cluster.row, messages}); row.next();) {
    reach.days.push_back({row.time(), row.unsigned_integer()});
    dated += reach.days.back().failures;
  }
  reach.has_sampled_days = dated < reach.failures;
  Rows last = database.query(last_seen_sql, {cluster.row, messages});
  if (last.next()) reach.last_seen = std::max(reach.last_seen, last.optional_time());
}

/// Names the index that lists the filter's runs by time, with the fewest others among them.
std::string_view index_of_failing_runs(const RunFilter& filter) {
  if (!filter.job.empty()) return "failing_runs_by_job";
  if (!filter.branch.empty()) return "failing_runs_by_branch";
  if (!filter.platform.empty()) return "failing_runs_by_platform";
  return filter.project.empty() ? "runs_by_time" : "runs_by_project";
}

}  // namespace

void Reach::add(Time at, std::string_view test, std::string_view job, bool is_inferred) {
  ++failures;
  inferred += is_inferred ? 1 : 0;
  last_seen = std::max(at, last_seen.value_or(at));
  count_in(tests, test);
  count_in(jobs, job);
  const Time day = std::chrono::floor<std::chrono::days>(at);
  auto place = std::ranges::lower_bound(days, day, {}, &DailyCount::day);
  if (place == days.end() || place->day != day) place = days.insert(place, {day, 0});
  ++place->failures;
}

Reach load_reach(Connection& database, const StoredCluster& cluster, const RunFilter& filter,
                 const ReachLimits& limits) {
  constexpr std::string_view sql = R"(
      SELECT r.at, f.test, r.job, f.inferred
      FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN failures f ON f.basis_id = m.id
      CROSS JOIN runs r ON r.id = f.run_id)";
  // This is the order of the indexes, so nothing is sorted and the walk can stop early.
  constexpr std::string_view order = "ORDER BY s.id DESC, m.signing DESC, m.id DESC, f.run_id DESC";
  Conditions conditions;
  conditions.add("s.cluster_id = ? AND f.counted", {cluster.row});
  conditions.add(filter.conditions());

  Reach reach;
  for (Rows row = conditions.query(database, sql, order); row.next();) {
    reach.is_sample = reach.failures == limits.failures;
    if (reach.is_sample) break;
    const Time at = row.time();
    const std::string_view test = row.bytes();
    const std::string_view job = row.bytes();
    reach.add(at, test, job, row.flag());
  }
  if (!filter.filters_only_project()) {
    reach.has_sampled_days = reach.is_sample;
    reach.has_sampled_totals = reach.is_sample;
    return reach;
  }
  // The stored counts also cover the runs that were pruned.
  if (reach.is_sample || reach.failures != cluster.cluster.failures) {
    use_stored_counts(database, cluster, limits.messages, reach);
  }
  return reach;
}

LatestReaches load_latest_reaches(Connection& database, const RunFilter& filter) {
  constexpr std::string_view failures_sql = R"(
      SELECT c.public_id, f.test, f.inferred
      FROM failures f
      CROSS JOIN messages m ON m.id = f.basis_id
      CROSS JOIN signatures s ON s.id = m.signature_id
      CROSS JOIN clusters c ON c.id = s.cluster_id
      WHERE f.run_id = ? AND f.counted)";
  const std::string runs_sql =
      concat({"SELECT r.id, r.at, r.job FROM runs r INDEXED BY ", index_of_failing_runs(filter)});
  const std::string order =
      "ORDER BY r.at DESC, r.id DESC LIMIT " + std::to_string(LatestReaches::max_runs + 1);
  Conditions conditions = filter.conditions();
  conditions.add("r.failure_count > 0", {});

  LatestReaches latest;
  std::size_t runs = 0;
  std::uint64_t failures = 0;
  for (Rows run = conditions.query(database, runs_sql, order); run.next(); ++runs) {
    latest.is_sample = runs == LatestReaches::max_runs || failures >= LatestReaches::max_failures;
    if (latest.is_sample) break;
    const RowId id = run.integer();
    const Time at = run.time();
    const std::string_view job = run.bytes();
    for (Rows failure = database.query(failures_sql, {id}); failure.next(); ++failures) {
      Reach& reach = latest.by_cluster[failure.unsigned_integer()];
      const std::string_view test = failure.bytes();
      reach.add(at, test, job, failure.flag());
    }
  }
  return latest;
}

}  // namespace faultline
