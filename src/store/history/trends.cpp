#include "store/history/trends.h"

#include "store/db/id_list.h"
#include "store/runs/jobs.h"
#include "store/runs/runs.h"

namespace faultline {
namespace {

bool is_stored_test(Connection& database, RowId test) {
  return database.integer("SELECT 1 FROM tests WHERE id = ?", {test}).has_value();
}

void insert_trend_change(Connection& database, RowId job, const TrendRows::Change& row) {
  const TrendChange& change = row.change;
  database.insert_row("trend_changes",
                      {{"job_id", job},
                       {"test_id", row.test == 0 ? std::nullopt : std::optional(row.test)},
                       {"before_run_id", row.before_run},
                       {"run_id", row.after_run},
                       {"commits_in_range", row.commits_in_range},
                       {"kind", name_of(change.kind)},
                       {"is_rise", change.is_rise},
                       {"is_gradual", change.is_gradual},
                       {"is_undone", change.is_undone},
                       {"before_commits", change.before.commits},
                       {"before_level", change.before.level},
                       {"before_is_bound", change.before.is_bound},
                       {"before_inferred", change.before.inferred},
                       {"after_commits", change.after.commits},
                       {"after_level", change.after.level},
                       {"after_is_bound", change.after.is_bound},
                       {"after_inferred", change.after.inferred},
                       {"job_percent", change.job_percent}});
}

TrendChange::Side read_trend_side(Rows& row) {
  return {.commits = row.unsigned_integer(),
          .level = row.unsigned_integer(),
          .is_bound = row.flag(),
          .inferred = row.unsigned_integer()};
}

/// The conditions on the jobs `j`. They must not outlive `jobs`.
Conditions trend_job_conditions(const TrendJobs& jobs) {
  Conditions conditions;
  conditions.add("j.project_id = (SELECT id FROM projects WHERE name = ?)", {jobs.project});
  conditions.add_if("j.key = ?", jobs.job_key);
  conditions.add_if("j.platform = ?", jobs.platform);
  return conditions;
}

}  // namespace

void save_trends(Connection& database, const TrendRows& rows) {
  if (!has_job(database, rows.job)) return;  // its last run was deleted meanwhile
  remove_trends(database, rows.job);
  database.insert_row("trend_jobs",
                      {{"job_id", rows.job}, {"at", now()}, {"commits", rows.commits}});
  for (const TrendRows::Change& row : rows.changes) {
    if (has_run(database, row.before_run) && has_run(database, row.after_run) &&
        (row.test == 0 || is_stored_test(database, row.test))) {
      insert_trend_change(database, rows.job, row);
    }
  }
  if (!has_run(database, rows.latest_run)) return;
  for (const auto& [test, median_ms, commits] : rows.slowest) {
    if (!is_stored_test(database, test)) continue;
    database.insert_row("slowest_tests", {{"job_id", rows.job},
                                          {"test_id", test},
                                          {"run_id", rows.latest_run},
                                          {"median_ms", median_ms},
                                          {"commits", commits}});
  }
}

std::vector<RowId> list_trend_jobs(Connection& database, RowId project) {
  return read_ids(database.query(
      "SELECT id FROM jobs WHERE project_id = ? AND id IN (SELECT job_id FROM trend_jobs)",
      {project}));
}

void remove_trends(Connection& database, RowId job) {
  for (const std::string_view table : {"trend_jobs", "trend_changes", "slowest_tests"}) {
    database.execute(concat({"DELETE FROM ", table, " WHERE job_id = ?"}), {job});
  }
}

TrendCoverage load_trend_coverage(Connection& database, const TrendJobs& jobs) {
  constexpr std::string_view sql =
      "SELECT max(x.at), max(x.commits) FROM jobs j CROSS JOIN trend_jobs x ON x.job_id = j.id";
  Rows row = trend_job_conditions(jobs).query(database, sql, "");
  row.next();
  return {row.optional_time(), row.unsigned_integer()};
}

std::vector<StoredTrendChange> list_trend_changes(Connection& database, const TrendFilter& filter,
                                                  std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT x.kind, x.is_rise, x.is_gradual, x.is_undone,
        x.before_commits, x.before_level, x.before_is_bound, x.before_inferred,
        x.after_commits, x.after_level, x.after_is_bound, x.after_inferred, x.job_percent,
        t.name, j.key, j.platform, before_commit.sha, before_run.id, before_run.at,
        after_commit.sha, after_run.id, after_run.at, x.commits_in_range
      FROM jobs j CROSS JOIN trend_changes x ON x.job_id = j.id
      CROSS JOIN runs before_run ON before_run.id = x.before_run_id
      CROSS JOIN runs after_run ON after_run.id = x.run_id
      CROSS JOIN commits before_commit ON before_commit.id = before_run.commit_id
      CROSS JOIN commits after_commit ON after_commit.id = after_run.commit_id
      LEFT JOIN tests t ON t.id = x.test_id)";
  constexpr std::string_view order =
      "ORDER BY after_commit.trunk_order DESC, after_commit.id DESC, t.name, j.key, j.platform, x.id";
  const std::string tests = json_array_of(filter.tests);
  Conditions conditions = trend_job_conditions(filter.jobs);
  conditions.add("(x.test_id IS NULL) = (t.id IS NULL)", {});
  if (!filter.tests.empty()) {
    conditions.add("x.test_id IN (SELECT value FROM json_each(?))", {tests});
  }
  if (filter.kind) conditions.add("x.kind = ?", {name_of(*filter.kind)});
  if (filter.is_worse) conditions.add("x.is_rise AND NOT x.is_undone", {});

  std::vector<StoredTrendChange> changes;
  for (Rows row = conditions.query(database, sql, order); changes.size() < limit && row.next();) {
    changes.push_back({.change = {.kind = trend_kind_named(row.bytes()).value(),
                                  .is_rise = row.flag(),
                                  .is_gradual = row.flag(),
                                  .is_undone = row.flag(),
                                  .before = read_trend_side(row),
                                  .after = read_trend_side(row),
                                  .job_percent = row.optional_integer()},
                       .test = row.text(),
                       .job_key = row.text(),
                       .platform = row.text(),
                       .last_before = {row.text(), row.integer(), row.time()},
                       .first_after = {row.text(), row.integer(), row.time()},
                       .commits_in_range = row.unsigned_integer()});
  }
  return changes;
}

std::vector<SlowTest> list_slowest_tests(Connection& database, const TrendJobs& jobs,
                                         std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT t.name, j.key, j.platform, x.median_ms, x.commits
      FROM jobs j CROSS JOIN slowest_tests x ON x.job_id = j.id
      CROSS JOIN tests t ON t.id = x.test_id)";
  constexpr std::string_view order = "ORDER BY x.median_ms DESC, t.name, j.key, j.platform";
  std::vector<SlowTest> tests;
  for (Rows row = trend_job_conditions(jobs).query(database, sql, order);
       tests.size() < limit && row.next();) {
    tests.push_back(
        {row.text(), row.text(), row.text(), row.unsigned_integer(), row.unsigned_integer()});
  }
  return tests;
}

std::optional<RowId> find_exact_job(Connection& database, const TrendJobs& job) {
  constexpr std::string_view sql = R"(
      SELECT j.id FROM projects p CROSS JOIN jobs j ON j.project_id = p.id
      WHERE p.name = ? AND j.key = ? AND j.platform = ?)";
  return database.integer(sql, {job.project, job.job_key, job.platform});
}

}  // namespace faultline
