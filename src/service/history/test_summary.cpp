#include "service/history/test_summary.h"
#include "triage/steps.h"

#include <map>

namespace faultline {
namespace {

TestFigures figures_of(std::span<const HistoryItem* const> items) {
  TestFigures figures;
  std::vector<std::chrono::milliseconds> durations;
  for (const HistoryItem* item : items) {
    figures.passed += item->status == TestStatus::passed ? 1 : 0;
    figures.failed += item->status == TestStatus::failed ? 1 : 0;
    figures.skipped += item->status == TestStatus::skipped ? 1 : 0;
    figures.flakes += item->is_flake ? 1 : 0;
    if (item->duration) durations.push_back(*item->duration);
  }
  std::ranges::sort(durations);
  if (!durations.empty()) {
    figures.median = durations[durations.size() / 2];
    figures.slowest = durations.back();
  }
  return figures;
}

}  // namespace

TestSummary summarise_test(std::span<const HistoryItem> history, const Policy& policy) {
  std::vector<const HistoryItem*> all;
  std::map<std::pair<std::string, std::string>, std::vector<const HistoryItem*>> by_job;
  LogReport failures;
  for (const HistoryItem& item : history) {
    all.push_back(&item);
    by_job[{policy.key_of_job(item.run.fields.job), item.run.fields.platform}].push_back(&item);
    if (item.failure) failures.failures.push_back(*item.failure);
  }
  TestSummary summary{.overall = figures_of(all), .clusters = count_clusters({&failures, 1})};
  for (const auto& [job, items] : by_job) {
    TestFigures& figures = summary.jobs.emplace_back(figures_of(items));
    std::tie(figures.job, figures.platform) = job;
  }
  return summary;
}

}  // namespace faultline
