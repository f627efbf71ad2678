#include "store/history/test_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "model/test_names.h"
#include "store/db/id_list.h"
#include "store/history/inferred_passes.h"
#include "store/history/trunk.h"
#include "store/runs/failures.h"
#include "store/runs/messages.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

/// Returns the tests whose name without parameters is `name`, in order of id.
std::vector<StoredTest> find_variants(Connection& database, const std::string& project,
                                      std::string_view name) {
  constexpr std::string_view sql = R"(
      SELECT t.id, p.name, t.name, t.key FROM projects p CROSS JOIN tests t ON t.project_id = p.id
      WHERE ?1 IN ('', p.name) AND t.key >= ?2 AND t.key < ?2 || ?3)";
  const std::string key = test_key(name);
  std::vector<StoredTest> variants;
  for (Rows row = database.query(sql, {project, key, past_parameters}); row.next();) {
    StoredTest variant{row.integer(), row.text(), row.text()};
    if (test_family(row.bytes()) == key) variants.push_back(std::move(variant));
  }
  std::ranges::sort(variants, {}, &StoredTest::id);
  return variants;
}

std::vector<RowId> ids_of_tests(std::span<const StoredTest> tests) {
  std::vector<RowId> ids;
  ids.reserve(tests.size());
  for (const StoredTest& test : tests) ids.push_back(test.id);
  return ids;
}

/// The ids as an array for SQLite's `json_each`.
/// Whether an earlier run of the same try has already reported this result, as happens when both a
/// log and its XML report are stored.
bool is_repetition(Connection& database, RowId run, const StoredResult& result) {
  constexpr std::string_view sql = R"(
      SELECT x.passed, x.failed, x.skipped, x.durations
      FROM runs own
      CROSS JOIN runs other ON other.commit_id = own.commit_id AND other.job = own.job
      CROSS JOIN results x ON x.block = ?2 AND x.at = other.at AND x.run_id = other.id
      WHERE own.id = ?1 AND other.id < own.id
        AND coalesce(other.part_of, other.id) = own.part_of)";
  for (Rows parts = database.query(sql, {run, result.test / tests_per_block}); parts.next();) {
    // A pass in one part must not hide a failure in another.
    const std::optional<StoredResult> earlier = read_result(parts, result.test);
    if (earlier && (earlier->status == TestStatus::failed || result.status != TestStatus::failed)) {
      return true;
    }
  }
  return false;
}

/// Reads the results of `tests`, which are sorted and all in one block, from that block's row.
std::vector<StoredResult> read_results_of(Rows& row, std::span<const RowId> tests) {
  if (tests.size() == 1) {
    const std::optional<StoredResult> result = read_result(row, tests.front());
    return result ? std::vector{*result} : std::vector<StoredResult>();
  }
  std::vector<StoredResult> results = read_block(row, tests.front() / tests_per_block);
  std::erase_if(results, [&](const StoredResult& result) {
    return !std::ranges::binary_search(tests, result.test);
  });
  return results;
}

/// Finds the runs of one page, and one more if there is a next page. They come from several
/// queries, each newest first, which stop once they are past the runs that are kept.
class LatestRuns {
 public:
  /// The results that each run names, newest run first. A run with an inferred pass has none.
  using ByRun = std::map<RunPosition, std::vector<StoredResult>, std::greater<>>;

  LatestRuns(Connection& database, const HistoryFilter& filter, const PageRequest& request)
      : database_(database),
        filter_(filter),
        start_(request.after.value_or(Cursor{INT64_MAX, 0})),
        capacity_(request.limit + 1) {}

  /// Adds the runs that name any of `tests`, which must be sorted.
  void add_named(std::span<const RowId> tests) {
    while (!tests.empty()) {
      const RowId next_block = (tests.front() / tests_per_block) + 1;
      const auto end = std::ranges::lower_bound(tests, next_block * tests_per_block);
      add_block({tests.begin(), end});
      tests = {end, tests.end()};
    }
  }

  /// Adds the runs that passed without naming the tests. Call it after `add_named`.
  void add_inferred(const PassInference& inference) {
    for (const RowId job : inference.jobs()) {
      for (const std::string_view outcome : {"passed", "failed", "unknown"}) {
        add_inferred_in(inference, job, outcome);
      }
    }
  }

  const ByRun& runs() const { return runs_; }
  /// The runs for which nothing could be inferred. Some may be older than all of `runs()`.
  const std::vector<RunPosition>& undetermined() const { return undetermined_; }

 private:
  bool is_too_old(const RunPosition& run) const {
    return runs_.size() == capacity_ && run < runs_.rbegin()->first;
  }

  void add(const RunPosition& run, std::span<const StoredResult> results) {
    std::ranges::copy(results, std::back_inserter(runs_[run]));
    if (runs_.size() > capacity_) runs_.erase(std::prev(runs_.end()));
  }

  void add_block(std::span<const RowId> tests) {
    constexpr std::string_view sql = R"(
        SELECT x.at, x.run_id, r.part_of IS NOT NULL, x.passed, x.failed, x.skipped, x.durations
        FROM results x CROSS JOIN runs r ON r.id = x.run_id)";
    Conditions conditions = filter_.conditions();
    conditions.add("x.block = ? AND (x.at, x.run_id) < (?, ?)",
                   {tests.front() / tests_per_block, start_.major, start_.minor});
    conditions.add_if("x.at >= ?", filter_.runs.since);
    for (Rows row = conditions.query(database_, sql, "ORDER BY x.at DESC, x.run_id DESC");
         row.next();) {
      const RunPosition run{row.time(), row.integer()};
      if (is_too_old(run)) break;
      const bool is_later_part = row.flag();
      std::vector<StoredResult> results = read_results_of(row, tests);
      std::erase_if(results, [&](const StoredResult& result) {
        return is_later_part && is_repetition(database_, run.second, result);
      });
      if (!results.empty()) add(run, results);
    }
  }

  void add_inferred_in(const PassInference& inference, RowId job, std::string_view outcome) {
    constexpr std::string_view sql = "SELECT r.at, r.id FROM runs r INDEXED BY runs_by_job";
    Conditions conditions = filter_.conditions();
    conditions.add("r.job_id = ? AND r.outcome = ? AND (r.at, r.id) < (?, ?)",
                   {job, outcome, start_.major, start_.minor});
    conditions.add("r.passed > 0 AND r.part_of IS NULL", {});
    for (Rows row = conditions.query(database_, sql, "ORDER BY r.at DESC, r.id DESC");
         row.next();) {
      const RunPosition run{row.time(), row.integer()};
      if (is_too_old(run)) break;
      if (runs_.contains(run)) continue;
      const PassInference::Result result = inference.infer(run.second);
      if (result == PassInference::Result::passed) add(run, {});
      if (result == PassInference::Result::undetermined) undetermined_.push_back(run);
    }
  }

  Connection& database_;
  const HistoryFilter& filter_;
  Cursor start_;
  std::size_t capacity_;
  ByRun runs_;
  std::vector<RunPosition> undetermined_;
};

/// Sets the item's failures, and what follows from them, for the tests that failed in its run.
void add_failures(Connection& database, std::span<const RowId> tests, HistoryItem& item) {
  static const std::string sql = fmt::format(R"(
      SELECT min(f.ordinal) AS first,
        min(EXISTS (SELECT 1 FROM flakes WHERE test_id = f.test_id AND at = ?3 AND run_id = ?2))
      FROM json_each(?1) t
      CROSS JOIN failures f INDEXED BY failures_by_test ON f.test_id = t.value AND f.run_id = ?2 {}
      GROUP BY c.id ORDER BY first)",
                                             cluster_of_failure);
  const std::string ids = json_array_of(tests);
  item.status = TestStatus::failed;
  bool all_flaked = true;
  for (Rows row = database.query(sql, {ids, item.run.id, item.run.at}); row.next();) {
    item.failures.push_back(load_failure(database, item.run.id, row.integer()).value());
    all_flaked = row.flag() && all_flaked;
  }
  if (item.failures.empty()) return;
  item.is_flake = all_flaked;
  item.duration = item.failures.front().duration;
}

HistoryItem load_history_item(Connection& database, RowId run,
                              std::span<const StoredResult> results) {
  HistoryItem item{.run = load_heading(database, run),
                   .status = results.empty() ? TestStatus::passed : TestStatus::skipped,
                   .is_inferred = results.empty()};
  std::vector<RowId> failed;
  for (const StoredResult& result : results) {
    if (result.status == TestStatus::failed) failed.push_back(result.test);
    if (result.status == TestStatus::passed) item.status = TestStatus::passed;
    if (result.duration) {
      item.duration = item.duration.value_or(std::chrono::milliseconds(0)) + *result.duration;
    }
  }
  if (!failed.empty()) add_failures(database, failed, item);
  return item;
}

}  // namespace

TestSelection select_family(Connection& database, const std::string& project,
                            std::string_view name) {
  TestSelection family{std::string(name), find_variants(database, project, name)};
  if (!family.tests.empty()) return family;
  const StoredTest meant = resolve_test_or_family(database, project, name);
  family.name = test_family(meant.name);
  family.tests = find_variants(database, meant.project, family.name);
  if (family.tests.empty()) family.tests = {meant};
  return family;
}

TestSelection select_test_or_family(Connection& database, const std::string& project,
                                    std::string_view name) {
  const StoredTest meant = resolve_test_or_family(database, project, name);
  TestSelection selection{meant.name, find_variants(database, meant.project, meant.name)};
  const bool is_one_test =
      selection.tests.empty() ||
      std::ranges::find(selection.tests, meant.name, &StoredTest::name) != selection.tests.end();
  if (is_one_test) selection.tests = {meant};
  return selection;
}

Conditions HistoryFilter::conditions() const& {
  Conditions all;
  if (origin == Origin::trunk) all.add(on_trunk, {trunk});
  if (origin == Origin::branches) all.add("r.pr IS NULL", {});
  if (origin == Origin::pull_requests) all.add("r.pr IS NOT NULL", {});
  if (!job.empty()) {
    all.add("(r.job = ? OR (SELECT key FROM jobs WHERE id = r.job_id) = ?)", {job, job});
  }
  all.add(runs.conditions());
  return all;
}

TestHistory load_test_history(Connection& database, std::span<const StoredTest> tests,
                              const HistoryFilter& filter, const PageRequest& request) {
  const std::vector<RowId> ids = ids_of_tests(tests);
  LatestRuns latest(database, filter, request);
  latest.add_named(ids);
  if (filter.infers_passes) latest.add_inferred(PassInference(database, ids));

  TestHistory history;
  PageBuilder<HistoryItem> page(request);
  RunPosition oldest;
  for (const auto& [run, results] : latest.runs()) {
    const auto [at, id] = run;
    const Cursor cursor{at.time_since_epoch().count(), id};
    if (!page.offer(load_history_item(database, id, results), cursor)) break;
    oldest = run;
    for (const StoredResult& result : results) {
      history.named[result.test].passed += result.status == TestStatus::passed ? 1 : 0;
      history.named[result.test].failed += result.status == TestStatus::failed ? 1 : 0;
    }
  }
  history.results = page.take();
  for (const RunPosition& run : latest.undetermined()) {
    if (!history.results.next || run > oldest) history.undetermined.push_back(run.second);
  }
  return history;
}

std::vector<FailurePeriod> load_failure_periods(Connection& database,
                                                std::span<const StoredTest> tests,
                                                const HistoryFilter& filter) {
  constexpr std::string_view sql = R"(
      SELECT r.job, r.platform, min(r.at), max(r.at)
      FROM failures f INDEXED BY failures_by_test CROSS JOIN runs r ON r.id = f.run_id)";
  const std::string ids = json_array_of(ids_of_tests(tests));
  Conditions conditions = filter.conditions();
  conditions.add("f.test_id IN (SELECT value FROM json_each(?))", {ids});
  std::vector<FailurePeriod> periods;
  for (Rows row = conditions.query(database, sql, "GROUP BY r.job, r.platform"); row.next();) {
    periods.push_back({row.text(), row.text(), row.time(), row.time()});
  }
  return periods;
}

}  // namespace faultline
