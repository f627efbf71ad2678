// Reports come late, twice and in any order. Run ids grow with arrival, so shuffling ids shuffles
// it.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "tests/support/properties.h"
#include "verdict/change.h"
#include "verdict/shard.h"

namespace faultline {
namespace {

int any_below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }
Time hour(int number) { return Time(std::chrono::hours(number)); }

/// An upload that passed, failed the tests 1 or 2, or met an outage. Its label is its place in the
/// list that it was made for, and stays with it when the list is shuffled.
JobRun any_upload(int label) {
  JobRun run{.outcome = Outcome::failed, .formats = "pytest"};
  run.fields.job = "unit";
  run.fields.labels = {std::to_string(label)};
  run.fields.attempt = 1 + any_below(3);
  run.fields.file = any_below(3) == 0 ? "b.log" : "a.log";
  if (const int build = any_below(3); build > 0) {
    run.fields.url = "https://github.com/o/r/actions/runs/" + std::to_string(build);
  }
  if (const int start = any_below(4); start > 0) run.fields.started_at = hour(start);
  const int failing = any_below(4);
  if (failing == 3) {
    run.met_outage = true;
    run.failures = {{.symptom = {0, 9}, .is_outage = true}};
    return run;
  }
  for (const TestId test : {1, 2}) {
    test == failing ? run.failures.push_back({.symptom = {test, 7}}) : run.passed.push_back(test);
  }
  run.totals = {.passed = run.passed.size(), .failed = run.failures.size()};
  if (failing == 0) run.outcome = Outcome::passed;
  return run;
}

std::vector<JobRun> any_uploads() {
  std::vector<JobRun> runs;
  for (int left = 1 + any_below(6); left > 0; --left) runs.push_back(any_upload(left));
  return runs;
}

template <typename Item>
std::vector<Item> in_another_order(std::vector<Item> items) {
  std::ranges::shuffle(items, std::mt19937(any_below(1000)));
  return items;
}

Shard on_arrival(std::vector<JobRun> runs) {
  RunId id = 0;
  for (JobRun& run : runs) run.id = ++id;
  return Shard(std::move(runs));
}

/// The labels of the uploads that have a failed test which still stands.
std::set<std::string> standing_failures(const std::vector<JobRun>& runs) {
  const Shard shard = on_arrival(runs);
  std::set<std::string> labels;
  for (const CountedRun& counted : shard.runs_that_count()) {
    const JobRun& run = shard.run(counted.id);
    if (run.outcome == Outcome::failed && !run.met_outage && counted.passed_later.empty()) {
      labels.insert(*run.fields.labels.begin());
    }
  }
  return labels;
}

TEST(Arrival, EveryOrderOfAJobsUploadsGivesTheSameAnswer) {
  EXPECT_TRUE(holds([] {
    const std::vector<JobRun> runs = any_uploads();
    const std::vector<JobRun> shuffled = in_another_order(runs);
    RC_ASSERT(standing_failures(runs) == standing_failures(shuffled));
    RC_ASSERT(on_arrival(runs).flakes().size() == on_arrival(shuffled).flakes().size());
  }));
}

TEST(Arrival, ARepeatedUploadNeverTurnsRedToGreen) {
  EXPECT_TRUE(holds([] {
    std::vector<JobRun> runs = any_uploads();
    const bool was_red = !standing_failures(runs).empty();
    JobRun repeated = runs.at(any_below(int(runs.size())));
    runs.push_back(std::move(repeated));
    RC_ASSERT(was_red == !standing_failures(runs).empty());
  }));
}

TEST(Arrival, ALateUploadOfAnEarlierTryNeverTurnsRedToGreen) {
  EXPECT_TRUE(holds([] {
    std::vector<JobRun> runs = any_uploads();
    for (JobRun& run : runs) run.fields.started_at = run.fields.started_at.value_or(hour(1));
    RC_PRE(!standing_failures(runs).empty());
    JobRun& late = runs.emplace_back(any_upload(0));
    late.fields.url = "https://github.com/o/r/actions/runs/0";
    late.fields.started_at = hour(0);
    RC_ASSERT(!standing_failures(runs).empty());
  }));
}

TEST(Arrival, AnOutageNeverTurnsRedToGreen) {
  EXPECT_TRUE(holds([] {
    std::vector<JobRun> runs = any_uploads();
    const JobRun outage = any_upload(0);
    for (JobRun& run : runs) run.fields.started_at.reset();
    RC_PRE(outage.met_outage && !standing_failures(runs).empty());
    runs.push_back(outage);
    runs.back().fields.started_at.reset();
    RC_ASSERT(!standing_failures(runs).empty());
  }));
}

TEST(Arrival, EveryOrderOfTimedReportsGivesTheSameLatestCommit) {
  EXPECT_TRUE(holds([] {
    std::vector<ChangeReport> reports;
    const int commits = 1 + any_below(4);
    for (int commit = 0; commit < commits; ++commit) {
      const std::string sha = std::to_string(commit);
      reports.push_back({.commit = sha, .started_at = hour(commit), .job = 1});
      // A slow job, or a job that is run again after later commits were pushed.
      reports.push_back({.commit = sha, .started_at = hour(commit + any_below(9)), .job = 2});
    }
    reports = in_another_order(reports);
    RunId id = 0;
    for (ChangeReport& report : reports) report.run = ++id;
    RC_ASSERT(Change(reports).commits().front().sha == std::to_string(commits - 1));
  }));
}

}  // namespace
}  // namespace faultline
