#include "store/evidence.h"

#include <fmt/core.h>

#include "store/messages.h"
#include "store/readings.h"
#include "store/results.h"
#include "store/trunk.h"

namespace faultline {

JobRun load_job_run(Connection& database, RowId id) {
  constexpr std::string_view run_sql = R"(
      SELECT r.job, r.attempt, r.base, r.outcome,
        r.passed IS NOT NULL AND r.unshown = 0 AND NOT r.ends_early
          AND NOT EXISTS (SELECT 1 FROM early_stops WHERE run_id = r.id),
        f.kind IS 'infrastructure', r.formats
      FROM runs r LEFT JOIN failures f ON f.run_id = r.id AND f.ordinal = r.cause
      WHERE r.id = ?)";
  static const std::string failures_sql = fmt::format(
      R"(
      SELECT f.test_id, c.public_id, f.ordinal, f.flaky, f.step, {}
      FROM failures f {} WHERE f.run_id = ?)",
      scope_of_failure, cluster_of_failure);
  Rows row = database.query(run_sql, {id});
  row.next();
  JobRun run{id,
             row.text(),
             row.integer(),
             row.text(),
             outcome_named(row.bytes()).value_or(Outcome::unknown),
             row.flag(),
             row.flag(),
             row.text()};
  for (Rows failure = database.query(failures_sql, {id}); failure.next();) {
    run.failures.push_back({{failure.integer(), failure.hash()},
                            failure.integer(),
                            failure.flag(),
                            failure.text(),
                            failure.text()});
  }
  std::ranges::sort(run.failures, {}, [](const JobRun::Failed& failed) {
    return std::tie(failed.symptom, failed.passed_on_retry, failed.scope);
  });
  for (const StoredResult& result : load_results(database, id)) {
    if (result.status == TestStatus::passed) run.passed.push_back(result.test);
    if (result.status == TestStatus::skipped) run.skipped.push_back(result.test);
  }
  return run;
}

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

std::vector<RowId> runs_beside(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT ?1 UNION
      SELECT other.id FROM runs own CROSS JOIN runs other INDEXED BY runs_by_commit
      WHERE own.id = ?1 AND other.commit_id = own.commit_id AND other.job = own.job
        AND other.job_id = own.job_id AND other.pr IS own.pr)";
  return read_ids(database.query(sql, {run}));
}

std::vector<TestCount> load_test_counts(Connection& database, RowId job, RowId commit,
                                        bool of_xml) {
  constexpr std::string_view sql = R"(
      SELECT id, job, attempt, pr, branch, outcome = 'passed', passed + failed + errors + skipped,
        unshown = 0 AND NOT ends_early AND NOT EXISTS (SELECT 1 FROM early_stops WHERE run_id = r.id)
      FROM runs r INDEXED BY runs_by_commit
      WHERE commit_id = ? AND job_id = ? AND (formats = 'junit-xml') = ?)";
  std::vector<TestCount> counts;
  for (Rows row = database.query(sql, {commit, job, of_xml}); row.next();) {
    counts.push_back({row.integer(), {.job = row.text()}});
    TestCount& count = counts.back();
    count.fields.attempt = row.integer();
    count.fields.pr = row.optional_integer();
    count.fields.branch = row.text();
    count.has_passed = row.flag();
    count.tests = row.hash();
    count.is_whole = row.flag();
  }
  return counts;
}

std::vector<TestId> load_failed_tests(Connection& database, RowId run) {
  return read_ids(
      database.query("SELECT test_id FROM failures WHERE run_id = ? ORDER BY ordinal", {run}));
}

}  // namespace faultline
