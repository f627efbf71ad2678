#include "store/history/test_family.h"

#include <map>

#include "model/test_names.h"
#include "store/runs/results.h"

namespace faultline {
namespace {

using Variants = std::map<RowId, FamilyHistory::Variant>;
/// By time and run, newest first.
using ResultsByRun = std::map<std::pair<Time, RowId>, std::vector<StoredResult>, std::greater<>>;

Variants find_variants(Connection& database, const std::string& project, std::string_view name) {
  constexpr std::string_view sql = R"(
      SELECT t.id, t.name, t.key FROM projects p CROSS JOIN tests t ON t.project_id = p.id
      WHERE ?1 IN ('', p.name) AND t.key >= ?2 AND t.key < ?2 || ?3)";
  const std::string key = test_key(name);
  Variants variants;
  for (Rows row = database.query(sql, {project, key, past_parameters}); row.next();) {
    Variants::value_type variant{row.integer(), {row.text()}};
    if (test_family(row.bytes()) == key) variants.insert(std::move(variant));
  }
  return variants;
}

/// Returns the variants' results in the page's runs, and in one more run if there is a next page.
ResultsByRun latest_results(Connection& database, const Variants& variants,
                            const PageRequest& request) {
  constexpr std::string_view sql = R"(
      SELECT at, run_id, passed, failed, skipped, durations FROM results
      WHERE block = ? AND (at, run_id) < (?, ?) ORDER BY at DESC, run_id DESC)";
  const Cursor start = request.after.value_or(Cursor{INT64_MAX, 0});
  const std::size_t limit = request.limit + 1;
  ResultsByRun by_run;
  for (auto next = variants.begin(); next != variants.end();) {
    const RowId block = next->first / tests_per_block;
    for (Rows row = database.query(sql, {block, start.major, start.minor}); row.next();) {
      const ResultsByRun::key_type run{row.time(), row.integer()};
      if (by_run.size() == limit && run < by_run.rbegin()->first) break;
      for (const StoredResult& result : read_block(row, block)) {
        if (variants.contains(result.test)) by_run[run].push_back(result);
      }
      if (by_run.size() > limit) by_run.erase(std::prev(by_run.end()));
    }
    next = variants.lower_bound((block + 1) * tests_per_block);
  }
  return by_run;
}

/// Combines the variants' results in one run: the first failure, or else their total duration.
StoredResult combined_result(const std::vector<StoredResult>& results) {
  const auto failed = std::ranges::find(results, TestStatus::failed, &StoredResult::status);
  if (failed != results.end()) return *failed;
  StoredResult all{results.front().test, TestStatus::skipped};
  for (const StoredResult& result : results) {
    if (result.status == TestStatus::passed) all.status = TestStatus::passed;
    if (result.duration) {
      all.duration = all.duration.value_or(std::chrono::milliseconds(0)) + *result.duration;
    }
  }
  return all;
}

}  // namespace

FamilyHistory load_family_history(Connection& database, const std::string& project,
                                  std::string_view name, const PageRequest& request) {
  FamilyHistory history{.name = std::string(name)};
  Variants variants = find_variants(database, project, name);
  if (variants.empty()) {
    const StoredTest meant = resolve_test_or_family(database, project, name);
    history.name = test_family(meant.name);
    variants = find_variants(database, meant.project, history.name);
  }
  ResultsByRun by_run = latest_results(database, variants, request);
  if (by_run.size() > request.limit) {
    by_run.erase(std::prev(by_run.end()));
    const auto& [at, run] = by_run.rbegin()->first;
    history.runs.next = Cursor{at.time_since_epoch().count(), run};
  }
  for (auto& [key, results] : by_run) {
    const RowId run = key.second;
    std::erase_if(results,
                  [&](const StoredResult& result) { return is_repetition(database, run, result); });
    if (results.empty()) continue;
    for (const StoredResult& result : results) {
      variants[result.test].passed += result.status == TestStatus::passed ? 1 : 0;
      variants[result.test].failed += result.status == TestStatus::failed ? 1 : 0;
    }
    const StoredResult all = combined_result(results);
    history.runs.items.push_back(load_history_item(database, run, all));
    history.runs.items.back().duration = all.duration;
  }
  for (auto& [id, variant] : variants) history.variants.push_back(std::move(variant));
  std::ranges::stable_sort(history.variants, std::greater{}, &FamilyHistory::Variant::failed);
  return history;
}

}  // namespace faultline
