#include "store/history/trunk_job.h"

#include <algorithm>
#include <utility>

#include "store/history/trunk.h"
#include "store/runs/jobs.h"

namespace faultline {
namespace {

/// Returns the jobs that have run on trunk and may have runs that match the filter.
std::vector<RowId> jobs_on_trunk(Connection& database, RowId project, const RunFilter& filter,
                                 const Policy& policy) {
  const std::string key = policy.key_of_job(filter.job);
  Conditions conditions;
  conditions.add("project_id = ?", {project});
  conditions.add_if("key = ?", key);
  conditions.add_if("platform = ?", filter.platform);
  std::vector<RowId> jobs = read_ids(conditions.query(database, "SELECT id FROM jobs", ""));
  std::erase_if(jobs, [&](RowId job) { return !has_run_on_trunk(database, job, policy); });
  return jobs;
}

bool has_run_since(Connection& database, RowId job, Time time) {
  constexpr std::string_view sql = R"(
      SELECT 1 FROM runs INDEXED BY runs_by_job
      WHERE job_id = ? AND outcome IN ('passed', 'failed', 'unknown') AND at >= ?)";
  return database.integer(sql, {job, time}).has_value();
}

}  // namespace

TrunkJobReader::TrunkJobReader(Connection& database, RowId project, RunFilter filter,
                               const Policy& policy)
    : database_(database),
      policy_(policy),
      project_(project),
      filter_(std::move(filter)),
      trunk_(trunk_list(policy)) {}

std::vector<TrunkJobReader> TrunkJobReader::for_active_jobs(Connection& database, RowId project,
                                                            const RunFilter& filter,
                                                            const Policy& policy) {
  constexpr std::string_view newest_sql = R"(
      SELECT min(k.trunk_order, r.at)
      FROM commits k CROSS JOIN runs r INDEXED BY runs_by_commit ON r.commit_id = k.id)";
  const std::vector<RowId> jobs = jobs_on_trunk(database, project, filter, policy);
  if (jobs.empty()) return {};
  TrunkJobReader reader(database, project, filter, policy);
  Conditions conditions = reader.run_conditions();
  conditions.add("k.project_id = ?", {project});
  Rows newest = conditions.query(database, newest_sql, "ORDER BY k.trunk_order DESC, k.id DESC");
  if (!newest.next()) return {};
  reader.active_since_ = newest.time() - Policy::retirement;

  std::vector<TrunkJobReader> readers;
  for (const RowId job : jobs) {
    reader.job_ = job;
    if (has_run_since(database, job, reader.active_since_)) readers.push_back(reader);
  }
  return readers;
}

Conditions TrunkJobReader::run_conditions() const {
  Conditions conditions;
  conditions.add(on_trunk, {trunk_});
  if (job_ != 0) conditions.add("r.job_id = ?", {job_});
  conditions.add(filter_.conditions());
  return conditions;
}

Rows TrunkJobReader::select_commits(const Conditions& conditions, std::string_view order) const {
  constexpr std::string_view sql = R"(
      SELECT k.trunk_order, k.id FROM commits k
      CROSS JOIN runs r INDEXED BY branch_runs_by_commit ON r.commit_id = k.id)";
  Conditions all = run_conditions();
  all.add("k.project_id = ?", {project_});
  all.add(conditions);
  return all.query(database_, sql, order);
}

std::vector<OrderedCommit> TrunkJobReader::latest_commits(std::size_t limit) const {
  Conditions recent;
  recent.add("k.trunk_order >= ?", {active_since_});
  std::vector<OrderedCommit> commits;
  for (Rows row = select_commits(recent, "ORDER BY k.trunk_order DESC, k.id DESC");
       commits.size() < limit && row.next();) {
    const OrderedCommit commit{row.time(), row.integer()};
    if (commits.empty() || commits.back() != commit) commits.push_back(commit);
  }
  return commits;
}

std::set<OrderedCommit> TrunkJobReader::failed_commits(std::size_t limit) const {
  constexpr std::string_view sql = R"(
      SELECT k.trunk_order, k.id FROM runs r INDEXED BY failed_branch_runs
      CROSS JOIN commits k ON k.id = r.commit_id)";
  std::set<OrderedCommit> commits;
  for (const std::string& branch : policy_.trunk) {
    Conditions conditions = run_conditions();
    conditions.add("r.branch = ? AND r.commit_id IS NOT NULL AND r.outcome = 'failed'", {branch});
    const std::size_t most = commits.size() + limit;
    for (Rows row = conditions.query(database_, sql, "ORDER BY r.at DESC");
         commits.size() < most && row.next();) {
      commits.insert({row.time(), row.integer()});
    }
  }
  return commits;
}

std::optional<OrderedCommit> TrunkJobReader::commit_after(OrderedCommit commit) const {
  // SQLite seeks by a row value's first column only, so commits of one time get their own query.
  Conditions same_time;
  same_time.add("k.trunk_order = ? AND k.id > ?", {commit.time, commit.id});
  Conditions later_time;
  later_time.add("k.trunk_order > ?", {commit.time});
  for (const Conditions* later : {&same_time, &later_time}) {
    Rows row = select_commits(*later, "ORDER BY k.trunk_order, k.id");
    if (row.next()) return OrderedCommit{row.time(), row.integer()};
  }
  return std::nullopt;
}

std::vector<TrunkJobReader::Run> TrunkJobReader::runs_at(OrderedCommit commit) const {
  constexpr std::string_view sql = R"(
      SELECT r.id, r.job, r.branch, r.at, r.outcome = 'failed'
      FROM runs r INDEXED BY branch_runs_by_commit)";
  Conditions conditions = run_conditions();
  conditions.add("r.commit_id = ?", {commit.id});
  std::vector<Run> runs;
  for (Rows row = conditions.query(database_, sql, ""); row.next();) {
    runs.push_back({row.integer(), row.text(), row.text(), row.time(), row.flag()});
  }
  return runs;
}

std::optional<Totals> TrunkJobReader::totals_of_pass_before(const JobRun& run) const {
  constexpr std::string_view sql =
      "SELECT r.passed, r.failed, r.errors, r.skipped FROM runs r INDEXED BY runs_by_job";
  Conditions conditions = run_conditions();
  conditions.add("r.outcome = 'passed'", {});
  conditions.add("r.job = ? AND (r.formats = 'junit-xml') = ? AND r.passed IS NOT NULL",
                 {run.fields.job, run.is_xml()});
  conditions.add("(r.at, r.id) < (SELECT at, id FROM runs WHERE id = ?)", {run.id});
  Rows row = conditions.query(database_, sql, "ORDER BY r.at DESC, r.id DESC");
  if (!row.next()) return std::nullopt;
  return Totals{row.unsigned_integer(), row.unsigned_integer(), row.unsigned_integer(),
                row.unsigned_integer()};
}

}  // namespace faultline
