#include "store/runs/runs.h"

#include "faultline/error.h"
#include "store/db/digest.h"
#include "store/runs/commits.h"
#include "store/runs/failures.h"
#include "store/runs/readings.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

void read_report(Rows& row, LogReport& report) {
  report.outcome = outcome_named(row.bytes()).value_or(Outcome::unknown);
  for (const std::string_view format : split(row.bytes(), " ")) report.formats.emplace_back(format);
  report.lines = row.unsigned_integer();
  const bool has_totals = row.flag();
  const Totals totals{row.unsigned_integer(), row.unsigned_integer(), row.unsigned_integer(),
                      row.unsigned_integer()};
  if (has_totals) report.reported = totals;
  report.unshown = row.unsigned_integer();
  report.ends_early = row.flag();
  const bool has_build = row.flag();
  const Build build{row.text(), row.text(), row.text()};
  if (has_build) report.build = build;
}

}  // namespace

Conditions RunFilter::conditions() const& {
  Conditions all;
  all.add_if("r.project_id = (SELECT id FROM projects WHERE name = ?)", project);
  all.add_if("r.job = ?", job);
  all.add_if("r.commit_id IN (SELECT id FROM commits WHERE sha = ?)", commit);
  // Version 0.2.0 kept the name of the remote.
  if (!branch.empty()) all.add("r.branch IN (?, 'origin/' || ?)", {branch, branch});
  all.add_if("r.platform = ?", platform);
  all.add_if("r.outcome = ?", outcome);
  all.add_if("EXISTS (SELECT 1 FROM run_labels WHERE run_id = r.id AND label = ?)", label);
  all.add_if("r.url = ?", url);
  all.add_if("r.pr = ?", pr);
  all.add_if("r.at >= ?", since);
  all.add_if("r.at < ?", until);
  return all;
}

bool RunFilter::filters_only_project() const {
  return concat({job, commit, branch, platform, outcome, label, url}).empty() && !pr && !since &&
         !until;
}

bool has_run(Connection& database, RowId id) {
  return database.integer("SELECT 1 FROM runs WHERE id = ?", {id}).has_value();
}

RunHeading load_heading(Connection& database, RowId id) {
  constexpr std::string_view sql = R"(
      SELECT p.name, r.job, k.sha, r.branch, r.pr, r.base, r.attempt, r.platform, r.started_at,
        k.commit_time, r.url, r.file,
        EXISTS (SELECT 1 FROM untrusted_runs WHERE run_id = r.id), r.at, r.received_at, r.job_id, r.commit_id
      FROM runs r
      JOIN projects p ON p.id = r.project_id
      LEFT JOIN commits k ON k.id = r.commit_id
      WHERE r.id = ?)";
  Rows row = database.query(sql, {id});
  if (!row.next()) throw Error(Error::Code::not_found, "there is no run " + std::to_string(id));
  RunHeading run{.id = id,
                 .fields = {.project = row.text(),
                            .job = row.text(),
                            .commit = row.text(),
                            .branch = row.text(),
                            .pr = row.optional_integer(),
                            .base = row.text(),
                            .attempt = row.integer(),
                            .platform = row.text(),
                            .started_at = row.optional_time(),
                            .commit_time = row.optional_time(),
                            .url = row.text(),
                            .file = row.text(),
                            .is_untrusted = row.flag()},
                 .at = row.time(),
                 .received_at = row.time(),
                 .job_row = row.integer(),
                 .commit_row = row.optional_integer()};
  for (Rows labels = database.query("SELECT label FROM run_labels WHERE run_id = ?", {id});
       labels.next();) {
    run.fields.labels.insert(labels.text());
  }
  return run;
}

StoredRun load_run(Connection& database, RowId id) {
  constexpr std::string_view sql = R"(
      SELECT outcome, formats, lines, passed IS NOT NULL, passed, failed, errors, skipped, unshown,
        ends_early, software IS NOT NULL, software, software_version, failed_command,
        failure_count, cause
      FROM runs WHERE id = ?)";
  StoredRun run{load_heading(database, id)};
  Rows row = database.query(sql, {id});
  row.next();
  run.report.file = run.heading.fields.file;
  read_report(row, run.report);
  run.report.early_stops = load_early_stops(database, id);
  run.failure_count = row.unsigned_integer();
  if (const auto cause = row.optional_integer()) {
    run.report.cause = *cause;
    run.cause = load_failure(database, id, *cause);
  }
  return run;
}

std::vector<RowId> find_runs(Connection& database, const RunFilter& filter, std::size_t limit) {
  std::vector<RowId> runs;
  Rows rows = filter.conditions().query(database, "SELECT r.id FROM runs r",
                                        "ORDER BY r.at DESC, r.id DESC");
  while (runs.size() < limit && rows.next()) runs.push_back(rows.integer());
  return runs;
}

Page<StoredRun> list_runs(Connection& database, const RunFilter& filter,
                          const PageRequest& request) {
  Conditions conditions = filter.conditions();
  if (request.after) {
    conditions.add("(r.at, r.id) < (?, ?)", {request.after->major, request.after->minor});
  }
  PageBuilder<StoredRun> page(request);
  for (Rows rows = conditions.query(database, "SELECT r.at, r.id FROM runs r",
                                    "ORDER BY r.at DESC, r.id DESC");
       rows.next();) {
    const Cursor position{rows.integer(), rows.integer()};
    if (!page.offer(load_run(database, position.minor), position)) break;
  }
  return page.take();
}

std::set<std::int64_t> pull_requests_at(Connection& database, const std::string& project,
                                        const std::string& commit) {
  const RunFilter filter{.project = project, .commit = commit};
  Conditions conditions = filter.conditions();
  conditions.add("+r.pr IS NOT NULL", {});
  const std::vector<RowId> numbers =
      read_ids(conditions.query(database, "SELECT r.pr FROM runs r", ""));
  return {numbers.begin(), numbers.end()};
}

bool has_branch_run(Connection& database, const std::string& project, const std::string& commit) {
  const RunFilter filter{.project = project, .commit = resolve_commit(database, project, commit)};
  Conditions conditions = filter.conditions();
  conditions.add("r.pr IS NULL", {});
  return !commit.empty() && conditions.query(database, "SELECT 1 FROM runs r", "").next();
}

bool has_source(Connection& database, const std::string& project, std::string_view key) {
  const RunFilter filter{.project = project};
  Conditions conditions = filter.conditions();
  conditions.add("s.key = ?", {key});
  return conditions
      .query(database, "SELECT 1 FROM sources s CROSS JOIN runs r ON r.id = s.run_id", "")
      .next();
}

bool has_identity(Connection& database, RowId run, const RunFields& fields,
                  std::string_view text_digest) {
  return database
      .integer("SELECT 1 FROM runs WHERE id = ? AND identity = ?",
               {run, run_identity(fields, text_digest)})
      .has_value();
}

std::string run_identity(const RunFields& fields, std::string_view text_digest) {
  return Digest::of(concat({fields.identity(), text_digest}));
}

std::uint64_t count_runs(Connection& database) {
  return database.integer("SELECT count(*) FROM runs").value();
}

std::vector<TestResult> load_named_results(Connection& database, RowId run) {
  std::vector<TestResult> results;
  for (const StoredResult& result : load_results(database, run)) {
    if (result.status == TestStatus::failed) continue;
    Rows row = database.query("SELECT name FROM tests WHERE id = ?", {result.test});
    if (row.next()) results.push_back({row.text(), result.status});
  }
  return results;
}

}  // namespace faultline
