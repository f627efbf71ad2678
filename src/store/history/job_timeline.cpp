#include "store/history/job_timeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "store/history/evidence.h"
#include "store/history/trunk.h"
#include "store/runs/messages.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

TrendOutcome trend_outcome_of(TestStatus status) {
  if (status == TestStatus::passed) return TrendOutcome::passed;
  return status == TestStatus::failed ? TrendOutcome::failed : TrendOutcome::skipped;
}

}  // namespace

std::vector<RowId> list_trunk_jobs(Connection& database, RowId project, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT id FROM (
        SELECT r.job_id AS id, max(r.at) AS latest, max(max(r.at)) OVER () AS latest_of_all
        FROM runs r WHERE r.project_id = ?2 AND r.commit_id IS NOT NULL AND {} GROUP BY r.job_id)
      WHERE latest >= latest_of_all - ?3)",
                                             on_trunk);
  const std::chrono::seconds retirement = Policy::retirement;
  return read_ids(database.query(sql, {trunk_list(policy), project, retirement.count()}));
}

JobTimeline::JobTimeline(Connection& database, RowId job, const Policy& policy)
    : database_(database) {
  static const std::string sql = fmt::format(R"(
      SELECT k.trunk_order, k.id, k.sha, r.id, r.at, r.job, r.formats = 'junit-xml',
        instr(' ' || r.formats || ' ', ' pytest '),
        r.outcome != 'unknown' AND r.passed IS NOT NULL AND NOT {},
        r.passed, r.passed + r.failed
      FROM runs r CROSS JOIN commits k ON k.id = r.commit_id
      WHERE r.job_id = ?2 AND r.commit_id IS NOT NULL AND {}
      ORDER BY k.trunk_order DESC, k.id DESC, r.id DESC)",
                                             is_partial_run, on_trunk);
  const std::string trunk = trunk_list(policy);
  for (Rows row = database.query(sql, {trunk, job}); row.next();) {
    const TrunkPosition position{row.time(), row.integer()};
    if (commits_.empty() || commits_.back().position.commit != position.commit) {
      if (commits_.size() == trend_commits) break;
      commits_.push_back({.position = position});
    }
    TestedCommit& tested = commits_.back().tested;
    tested = {row.text(), row.integer(), row.time()};
    run_keys_.emplace_back(tested.at, tested.run);
    runs_.push_back({.commit = commits_.size() - 1,
                     .shard = row.text(),
                     .is_xml = row.flag(),
                     .is_pytest = row.flag(),
                     .is_whole = row.flag(),
                     .passed = row.unsigned_integer(),
                     .tests = row.unsigned_integer()});
  }
  std::ranges::reverse(commits_);
  std::ranges::reverse(runs_);
  std::ranges::reverse(run_keys_);
  for (TrendRun& run : runs_) run.commit = commits_.size() - 1 - run.commit;
}

void JobTimeline::load_flakes(std::size_t run,
                              std::map<RowId, std::vector<RowId>>& flaky_clusters) {
  static const std::string sql = fmt::format(R"(
      SELECT x.test_id, c.id
      FROM flakes x CROSS JOIN failures f ON f.run_id = x.run_id AND f.ordinal = x.ordinal {}
      WHERE x.run_id = ?)",
                                             cluster_of_failure);
  for (Rows row = database_.query(sql, {run_keys_[run].second}); row.next();) {
    const RowId test = row.integer();
    const RowId cluster = row.integer();
    flakes_[{test, run}] = TrendOutcome::flaked;
    std::vector<RowId>& clusters = flaky_clusters[test];
    if (std::ranges::find(clusters, cluster) == clusters.end()) clusters.push_back(cluster);
  }
}

void JobTimeline::load_blocks_and_flakes() {
  constexpr std::string_view blocks_sql =
      "SELECT block FROM results INDEXED BY results_by_run WHERE run_id = ?";
  static const std::string failures_sql = fmt::format(
      "SELECT f.test_id, c.id FROM failures f {} WHERE f.run_id = ?", cluster_of_failure);
  std::map<RowId, std::vector<RowId>> flaky_clusters;  // by test
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    for (Rows row = database_.query(blocks_sql, {run_keys_[run].second}); row.next();) {
      runs_by_block_[row.integer()].push_back(run);
    }
    load_flakes(run, flaky_clusters);
  }
  for (std::size_t run = 0; run < runs_.size() && !flaky_clusters.empty(); ++run) {
    for (Rows row = database_.query(failures_sql, {run_keys_[run].second}); row.next();) {
      const auto found = flaky_clusters.find(row.integer());
      if (found == flaky_clusters.end()) continue;
      const auto& [test, clusters] = *found;
      if (std::ranges::find(clusters, row.integer()) != clusters.end()) {
        flakes_.try_emplace({test, run}, TrendOutcome::failed_like_flake);
      }
    }
  }
}

Rows JobTimeline::select_block(RowId block, std::size_t run) const {
  constexpr std::string_view sql = R"(
      SELECT passed, failed, skipped, durations FROM results
      WHERE block = ? AND at = ? AND run_id = ?)";
  return database_.query(sql, {block, run_keys_[run].first, run_keys_[run].second});
}

void JobTimeline::for_each_test(const std::function<void(const TestTimeline&)>& visit) {
  if (runs_by_block_.empty()) load_blocks_and_flakes();
  std::vector<TestTimeline> tests(tests_per_block);
  for (const auto& [block, runs] : runs_by_block_) {
    for (const std::size_t run : runs) {
      Rows row = select_block(block, run);
      if (!row.next()) continue;
      for (const auto& [id, status, duration] : read_block(row, block)) {
        const auto flake = status == TestStatus::failed ? flakes_.find({id, run}) : flakes_.end();
        TestTimeline& test = tests[id % tests_per_block];
        test.test = id;
        test.results.push_back(
            {run, flake == flakes_.end() ? trend_outcome_of(status) : flake->second, duration});
      }
    }
    for (TestTimeline& test : tests) {
      if (!test.results.empty()) visit(test);
      test.results.clear();
    }
  }
}

std::vector<Duration> JobTimeline::durations_of(RowId test) const {
  std::vector<Duration> in_logs(commits_.size());
  std::vector<Duration> in_reports(commits_.size());
  bool uses_xml = false;
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    Rows row = select_block(test / tests_per_block, run);
    const std::optional<StoredResult> result = row.next() ? read_result(row, test) : std::nullopt;
    if (!result || !result->duration) continue;
    const std::size_t commit = runs_[run].commit;
    Duration& duration = (runs_[run].is_xml ? in_reports : in_logs)[commit];
    if (!duration) duration = result->duration;
    uses_xml = in_reports[commit].has_value();
  }
  return uses_xml ? in_reports : in_logs;
}

}  // namespace faultline
