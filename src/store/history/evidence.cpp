#include "store/history/evidence.h"

#include <fmt/core.h>

#include "store/history/trunk.h"
#include "store/runs/messages.h"
#include "store/runs/readings.h"
#include "store/runs/results.h"

namespace faultline {

JobRun load_job_run(Connection& database, RowId id) {
  static const std::string run_sql = fmt::format(R"(
      SELECT r.outcome, {}, r.formats, r.passed IS NOT NULL, r.passed, r.failed, r.errors, r.skipped
      FROM runs r WHERE r.id = ?)",
                                                 is_partial_run);
  static const std::string failures_sql = fmt::format(
      R"(
      SELECT f.test_id, c.public_id, f.ordinal, f.flaky,
        f.kind = 'infrastructure' AND NOT f.inferred, f.step, {}, f.tolerated,
        iif(f.test_id IS NULL, (SELECT location FROM messages WHERE id = f.message_id), '')
      FROM failures f {} WHERE f.run_id = ?)",
      scope_of_failure, cluster_of_failure);
  JobRun run{.id = id,
             .fields = load_heading(database, id).fields,
             .is_outdated = is_outdated(database, id)};
  Rows row = database.query(run_sql, {id});
  row.next();
  run.outcome = outcome_named(row.bytes()).value_or(Outcome::unknown);
  run.is_partial = row.flag();
  run.formats = row.text();
  if (row.flag()) {
    run.totals = Totals{row.unsigned_integer(), row.unsigned_integer(), row.unsigned_integer(),
                        row.unsigned_integer()};
  }
  for (Rows failure = database.query(failures_sql, {id}); failure.next();) {
    JobRun::Failed failed{.symptom = {failure.integer(), failure.unsigned_integer()},
                          .ordinal = failure.integer(),
                          .passed_on_retry = failure.flag(),
                          .is_outage = failure.flag(),
                          .step = failure.text(),
                          .scope = failure.text()};
    failed.is_tolerated = failure.flag();
    failed.source_file = source_file_in(failure.bytes());
    if (failed.is_outage && !failed.is_tolerated && !failed.passed_on_retry) run.met_outage = true;
    run.failures.push_back(std::move(failed));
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

std::vector<JobRun> load_job_runs(Connection& database, std::span<const RowId> ids) {
  std::vector<JobRun> runs;
  runs.reserve(ids.size());
  for (const RowId id : ids) runs.push_back(load_job_run(database, id));
  return runs;
}

std::vector<RowId> runs_of_shard(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT ?1 UNION
      SELECT other.id FROM runs own CROSS JOIN runs other INDEXED BY runs_by_commit
      WHERE own.id = ?1 AND other.commit_id = own.commit_id AND other.job = own.job
        AND other.platform = own.platform AND other.pr IS own.pr
        AND (own.pr IS NOT NULL OR other.branch = own.branch))";
  return read_ids(database.query(sql, {run}));
}

std::vector<RowId> trunk_runs_at(Connection& database, RowId job, RowId commit,
                                 const Policy& policy, std::optional<std::string_view> shard) {
  const std::string trunk = trunk_list(policy);
  Conditions conditions;
  conditions.add(on_trunk, {trunk});
  conditions.add("r.commit_id = ? AND r.job_id = ?", {commit, job});
  conditions.add_if("r.job = ?", shard);
  return read_ids(
      conditions.query(database, "SELECT r.id FROM runs r INDEXED BY runs_by_commit", ""));
}

CommitOutline load_outline(Connection& database, RowId commit, const Policy& policy) {
  static const std::string jobs_sql = fmt::format(R"(
      SELECT j.id, j.key, j.platform, has_finished, has_passed
      FROM (SELECT r.job_id, min(r.outcome = 'passed') AS has_passed,
              min(r.outcome = 'passed' OR (r.passed IS NOT NULL AND NOT {})) AS has_finished
            FROM runs r INDEXED BY runs_by_commit
            WHERE r.commit_id = ?2 AND {} GROUP BY r.job_id)
      CROSS JOIN jobs j ON j.id = job_id)",
                                                  is_partial_run, on_trunk);
  static const std::string tests_sql = fmt::format(R"(
      SELECT coalesce(f.test_id, 0), r.job_id
      FROM runs r INDEXED BY runs_by_commit CROSS JOIN failures f ON f.run_id = r.id
      WHERE r.commit_id = ?2 AND r.failure_count > 0 AND {})",
                                                   on_trunk);
  const std::string trunk = trunk_list(policy);
  CommitOutline outline;
  for (Rows row = database.query(jobs_sql, {trunk, commit}); row.next();) {
    const RowId job = row.integer();
    outline.jobs[job] = {row.text(), row.text(), row.flag(), row.flag()};
  }
  for (Rows row = database.query(tests_sql, {trunk, commit}); row.next();) {
    const TestId test = row.integer();
    outline.failed_tests.emplace(test, row.integer());
  }
  return outline;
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

std::vector<RowId> trunk_commits_after(Connection& database, RowId job, TrunkPosition base,
                                       std::int64_t limit, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT k.id FROM commits k
      WHERE k.project_id = (SELECT project_id FROM jobs WHERE id = ?2)
        AND (k.trunk_order, k.id) > (?3, ?4)
        AND EXISTS (SELECT 1 FROM runs r INDEXED BY runs_by_commit
                    WHERE r.commit_id = k.id AND r.job_id = ?2 AND {})
      ORDER BY k.trunk_order, k.id LIMIT ?5)",
                                             on_trunk);
  std::vector<RowId> commits =
      read_ids(database.query(sql, {trunk_list(policy), job, base.time, base.commit, limit}));
  if (std::ssize(commits) < limit) return commits;
  const RowId latest = trunk_commits(database, job, {Time::max()}, 1, policy).front();
  if (latest != commits.back()) commits.push_back(latest);
  return commits;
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

std::vector<TestCount> load_test_counts(Connection& database, RowId job, RowId commit,
                                        bool of_xml) {
  static const std::string sql = fmt::format(R"(
      SELECT id, job, attempt, pr, branch, url, started_at, outcome = 'passed',
        passed + failed + errors + skipped, NOT {}
      FROM runs r INDEXED BY runs_by_commit
      WHERE commit_id = ? AND job_id = ? AND (formats = 'junit-xml') = ?)",
                                             is_partial_run);
  std::vector<TestCount> counts;
  for (Rows row = database.query(sql, {commit, job, of_xml}); row.next();) {
    counts.push_back({row.integer(), {.job = row.text()}});
    TestCount& count = counts.back();
    count.fields.attempt = row.integer();
    count.fields.pr = row.optional_integer();
    count.fields.branch = row.text();
    count.fields.url = row.text();
    count.fields.started_at = row.optional_time();
    count.has_passed = row.flag();
    count.tests = row.unsigned_integer();
    count.is_whole = row.flag();
  }
  return counts;
}

std::vector<TestId> load_failed_tests(Connection& database, RowId run) {
  return read_ids(
      database.query("SELECT test_id FROM failures WHERE run_id = ? ORDER BY ordinal", {run}));
}

}  // namespace faultline
