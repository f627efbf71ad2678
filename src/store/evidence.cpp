#include "store/evidence.h"

#include <fmt/core.h>

#include <map>

#include "store/messages.h"
#include "store/results.h"

namespace faultline {
namespace {

/// Policy::is_trunk for runs `r`. Its parameter is `trunk_list`.
constexpr std::string_view on_trunk =
    "r.pr IS NULL AND instr(?1, char(10) || r.branch || char(10))";

std::string trunk_list(const Policy& policy) { return "\n" + joined(policy.trunk, "\n") + "\n"; }

JobRun load_job_run(Connection& database, RowId id) {
  constexpr std::string_view run_sql = R"(
      SELECT r.job, r.attempt, r.base, r.outcome,
        r.passed IS NOT NULL AND r.unshown = 0 AND NOT r.ends_early, f.kind IS 'infrastructure'
      FROM runs r LEFT JOIN failures f ON f.run_id = r.id AND f.ordinal = r.cause
      WHERE r.id = ?)";
  static const std::string failures_sql = fmt::format(
      "SELECT f.test_id, c.public_id, f.ordinal, f.flaky FROM failures f {} WHERE f.run_id = ?",
      cluster_of_failure);
  Rows row = database.query(run_sql, {id});
  row.next();
  JobRun run{id,
             row.text(),
             row.integer(),
             row.text(),
             outcome_named(row.bytes()).value_or(Outcome::unknown),
             row.flag(),
             row.flag()};
  for (Rows failure = database.query(failures_sql, {id}); failure.next();) {
    run.failures.push_back(
        {{failure.integer(), failure.hash()}, failure.integer(), failure.flag()});
  }
  std::ranges::sort(run.failures, {}, &JobRun::Failed::symptom);
  for (const StoredResult& result : load_results(database, id)) {
    if (result.status == TestStatus::passed) run.passed.push_back(result.test);
    if (result.status == TestStatus::skipped) run.skipped.push_back(result.test);
  }
  return run;
}

}  // namespace

JobResults load_job_results(Connection& database, const RunHeading& run) {
  if (!run.commit_row) return {"", {load_job_run(database, run.id)}};
  constexpr std::string_view sql =
      "SELECT id FROM runs INDEXED BY runs_by_commit WHERE commit_id = ? AND job_id = ?";
  JobResults job{run.fields.commit};
  for (const RowId id : read_ids(database.query(sql, {run.commit_row, run.job_row}))) {
    job.runs.push_back(load_job_run(database, id));
  }
  return job;
}

JobResults load_trunk_results(Connection& database, RowId job, RowId commit, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT k.sha, r.id FROM commits k CROSS JOIN runs r INDEXED BY runs_by_commit
      WHERE k.id = ?2 AND r.commit_id = ?2 AND r.job_id = ?3 AND {})",
                                             on_trunk);
  JobResults results;
  for (Rows row = database.query(sql, {trunk_list(policy), commit, job}); row.next();) {
    results.commit = row.text();
    results.runs.push_back(load_job_run(database, row.integer()));
  }
  return results;
}

std::optional<TrunkPosition> find_commit(Connection& database, RowId job, std::string_view sha) {
  constexpr std::string_view sql = R"(
      SELECT trunk_order, id FROM commits
      WHERE sha = ? AND project_id = (SELECT project_id FROM jobs WHERE id = ?))";
  Rows row = database.query(sql, {sha, job});
  if (!row.next()) return std::nullopt;
  return TrunkPosition{row.time(), row.integer()};
}

std::vector<RowId> trunk_commits(Connection& database, RowId job, TrunkPosition last,
                                 std::int64_t limit, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT k.id FROM commits k
      WHERE k.project_id = (SELECT project_id FROM jobs WHERE id = ?2)
        AND (k.trunk_order, k.id) <= (?3, ?4)
        AND EXISTS (SELECT 1 FROM runs r INDEXED BY runs_by_commit
                    WHERE r.commit_id = k.id AND r.job_id = ?2 AND {})
      ORDER BY k.trunk_order DESC, k.id DESC LIMIT ?5)",
                                             on_trunk);
  return read_ids(database.query(sql, {trunk_list(policy), job, last.time, last.commit, limit}));
}

std::optional<RowId> other_trunk_run(Connection& database, const RunHeading& run,
                                     const Policy& policy) {
  constexpr std::string_view sql = R"(
      SELECT id FROM runs INDEXED BY runs_by_branch
      WHERE job_id = ? AND branch = ? AND pr IS NULL AND id != ? AND commit_id IS NOT ?
      ORDER BY id DESC LIMIT 1)";
  const RowId own_commit = policy.is_trunk(run.fields) ? run.commit_row.value_or(0) : 0;
  for (const std::string& branch : policy.trunk) {
    if (const auto found = database.integer(sql, {run.job_row, branch, run.id, own_commit})) {
      return found;
    }
  }
  return std::nullopt;
}

std::vector<RowId> latest_trunk_runs(Connection& database, RowId project, const RunFilter& filter,
                                     const Policy& policy) {
  constexpr std::chrono::days retirement(7);
  constexpr std::string_view sql = R"(
      SELECT k.trunk_order, k.id, r.job_id, r.job, r.attempt, r.id
      FROM commits k CROSS JOIN runs r INDEXED BY runs_by_commit ON r.commit_id = k.id)";
  const std::string trunk = trunk_list(policy);
  Conditions conditions;
  conditions.add(on_trunk, {trunk});
  conditions.add("k.project_id = ?", {project});
  conditions.add(filter.conditions());

  std::optional<Time> newest;
  std::map<RowId, RowId> commit_of_job;
  std::map<std::pair<RowId, std::string>, std::map<std::int64_t, std::vector<RowId>>> attempts;
  for (Rows row = conditions.query(database, sql, "ORDER BY k.trunk_order DESC, k.id DESC");
       row.next();) {
    const Time time = row.time();
    if (!newest) newest = time;
    if (time < *newest - retirement) break;
    const RowId commit = row.integer();
    const RowId job = row.integer();
    if (commit_of_job.emplace(job, commit).first->second != commit) continue;
    auto& of_shard = attempts[{job, row.text()}];
    std::vector<RowId>& of_attempt = of_shard[row.integer()];
    of_attempt.push_back(row.integer());
  }
  std::vector<RowId> runs;
  for (const auto& [shard, by_attempt] : attempts) {
    std::ranges::copy(by_attempt.rbegin()->second, std::back_inserter(runs));
  }
  return runs;
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> load_breakages(Connection& database,
                                                                    RowId run) {
  static const std::string sql = fmt::format(R"(
      SELECT c.public_id, sum(f.counted) AS size
      FROM runs r CROSS JOIN failures f ON f.run_id = r.id {}
      WHERE r.id = ? AND r.outcome = 'failed' AND c.id AND NOT f.flaky AND NOT f.tolerated
      GROUP BY c.id ORDER BY size DESC)",
                                             cluster_of_failure);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> clusters;
  for (Rows row = database.query(sql, {run}); row.next();) {
    const std::uint64_t cluster = row.hash();
    clusters.emplace_back(cluster, row.hash());
  }
  return clusters;
}

std::optional<Time> earlier_trunk_sighting(Connection& database, RowId cluster, RowId run,
                                           Time recent, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT (SELECT r.at FROM failures f CROSS JOIN runs r ON r.id = f.run_id
              WHERE f.basis_id = m.id AND f.run_id < ?3 AND r.outcome = 'failed' AND {}
              ORDER BY f.run_id DESC)
      FROM (SELECT m.id FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
            WHERE s.cluster_id = ?2 ORDER BY m.id DESC) m)",
                                             on_trunk);
  std::optional<Time> latest;
  for (Rows row = database.query(sql, {trunk_list(policy), cluster, run});
       latest < recent && row.next();) {
    latest = std::max(latest, row.optional_time());
  }
  return latest;
}

std::vector<TestId> load_failed_tests(Connection& database, RowId run) {
  return read_ids(
      database.query("SELECT test_id FROM failures WHERE run_id = ? ORDER BY ordinal", {run}));
}

bool may_hold_flake(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT 1 FROM runs own
      WHERE own.id = ? AND (own.failure_count > 0 OR EXISTS (
        SELECT 1 FROM runs r INDEXED BY runs_by_commit
        WHERE r.commit_id = own.commit_id AND r.job_id = own.job_id AND r.failure_count > 0)))";
  return database.integer(sql, {run}).has_value();
}

void save_flakes(Connection& database, const JobResults& job, std::span<const Flake> flakes) {
  for (const JobRun& run : job.runs) {
    database.execute("DELETE FROM flakes WHERE run_id = ?", {run.id});
  }
  for (const Flake& flake : flakes) {
    database.execute("INSERT INTO flakes SELECT id, ?, ?, at, ? FROM runs WHERE id = ?",
                     {flake.ordinal, flake.test, flake.passed_run, flake.run});
  }
}

std::optional<Flake> find_flake(Connection& database, Symptom symptom, Time since, Time until,
                                const std::function<bool(const Flake&)>& accept) {
  static const std::string sql = fmt::format(R"(
      SELECT x.run_id, x.ordinal, x.test_id, x.passed_run_id
      FROM flakes x INDEXED BY flakes_by_test
      CROSS JOIN failures f ON f.run_id = x.run_id AND f.ordinal = x.ordinal {}
      WHERE x.test_id = ? AND x.at BETWEEN ? AND ? AND +c.public_id = ?
      ORDER BY x.at DESC)",
                                             cluster_of_failure);
  for (Rows row = database.query(sql, {symptom.test, since, until, symptom.cluster}); row.next();) {
    const Flake flake{row.integer(), row.integer(), row.integer(), row.integer()};
    if (accept(flake)) return flake;
  }
  return std::nullopt;
}

std::vector<RecentFlake> recent_flakes(Connection& database, const std::string& project,
                                       Time since) {
  static const std::string sql = fmt::format(R"(
      SELECT x.run_id, t.name, c.public_id, c.title, x.at
      FROM flakes x INDEXED BY flakes_by_time
      CROSS JOIN tests t ON t.id = x.test_id
      CROSS JOIN failures f ON f.run_id = x.run_id AND f.ordinal = x.ordinal {}
      WHERE x.at >= ? AND f.counted AND t.project_id = (SELECT id FROM projects WHERE name = ?)
      ORDER BY x.at)",
                                             cluster_of_failure);
  std::vector<RecentFlake> flakes;
  for (Rows row = database.query(sql, {since, project}); row.next();) {
    flakes.push_back({row.integer(), row.text(), row.hash(), row.text(), row.time()});
  }
  return flakes;
}

}  // namespace faultline
