#include "service/history/test_summary.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "triage/steps.h"

namespace faultline {
namespace {

/// Adds up results into TestFigures.
class FigureCounter {
 public:
  void add(const HistoryItem& item) {
    figures_.passed += item.status == TestStatus::passed ? 1 : 0;
    figures_.inferred_passes += item.is_inferred ? 1 : 0;
    figures_.failed += item.status == TestStatus::failed ? 1 : 0;
    figures_.skipped += item.status == TestStatus::skipped ? 1 : 0;
    figures_.flakes += item.is_flake ? 1 : 0;
    if (item.duration) durations_.push_back(*item.duration);
  }

  void add(const FailurePeriod& period) {
    figures_.first_failed = std::min(figures_.first_failed.value_or(period.first), period.first);
    figures_.last_failed = std::max(figures_.last_failed.value_or(period.last), period.last);
  }

  void add_undetermined(std::uint64_t runs) { figures_.undetermined += runs; }

  TestFigures finish() {
    std::ranges::sort(durations_);
    if (!durations_.empty()) {
      figures_.median = durations_[durations_.size() / 2];
      figures_.slowest = durations_.back();
    }
    return figures_;
  }

 private:
  TestFigures figures_;
  std::vector<std::chrono::milliseconds> durations_;
};

TestFigures figures_on_trunk(Connection& database, std::span<const StoredTest> tests,
                             HistoryFilter filter, std::size_t limit) {
  if (filter.origin == HistoryFilter::Origin::pull_requests) return {};
  filter.origin = HistoryFilter::Origin::trunk;
  const TestHistory history = load_test_history(database, tests, filter, {.limit = limit});
  FigureCounter counter;
  for (const HistoryItem& item : history.results.items) counter.add(item);
  counter.add_undetermined(history.undetermined.size());
  for (const FailurePeriod& period : load_failure_periods(database, tests, filter)) {
    counter.add(period);
  }
  return counter.finish();
}

}  // namespace

TestSummary summarise_test(Connection& database, std::span<const StoredTest> tests,
                           const HistoryFilter& filter, std::size_t limit, const Policy& policy) {
  const TestHistory history = load_test_history(database, tests, filter, {.limit = limit});
  const std::vector<HistoryItem>& items = history.results.items;
  FigureCounter overall;
  std::map<std::pair<std::string, std::string>, FigureCounter> by_job;
  LogReport failures;
  for (const HistoryItem& item : items) {
    overall.add(item);
    by_job[{policy.key_of_job(item.run.fields.job), item.run.fields.platform}].add(item);
    std::ranges::copy(item.failures, std::back_inserter(failures.failures));
  }
  overall.add_undetermined(history.undetermined.size());
  for (const RowId run : history.undetermined) {
    const RunFields fields = load_heading(database, run).fields;
    by_job[{policy.key_of_job(fields.job), fields.platform}].add_undetermined(1);
  }
  for (const FailurePeriod& period : load_failure_periods(database, tests, filter)) {
    overall.add(period);
    by_job[{policy.key_of_job(period.job), period.platform}].add(period);
  }

  TestSummary summary{.overall = overall.finish(),
                      .trunk = figures_on_trunk(database, tests, filter, limit),
                      .clusters = count_clusters({&failures, 1}),
                      .has_older_results = history.results.next.has_value()};
  if (!items.empty()) summary.oldest = items.back().run.at;
  for (auto& [job, counter] : by_job) {
    TestFigures& figures = summary.jobs.emplace_back(counter.finish());
    std::tie(figures.job, figures.platform) = job;
  }
  return summary;
}

}  // namespace faultline
