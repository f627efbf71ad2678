#include <fmt/core.h>

#include "tests/support/api.h"
#include "tests/unit/service/history/default_pytest.h"

namespace faultline {
namespace {

class TrendRoutes : public ApiTest {
 protected:
  /// Four tests, the first of which takes `milliseconds` before `machine` multiplies all four.
  static std::string timed_log(int milliseconds, int machine = 1) {
    std::string log = "[==========] Running 4 tests from 1 test suite.\n";
    for (int test = 0; test < 4; ++test) {
      log += fmt::format("[ RUN      ] Kiln.T{0}\n[       OK ] Kiln.T{0} ({1} ms)\n", test,
                         machine * (test == 0 ? milliseconds : 101 * test));
    }
    return log +
           "[==========] 4 tests from 1 test suite ran. (1 ms total)\n[  PASSED  ] 4 tests.\n";
  }

  /// Commits are an hour apart.
  std::string post(int commit, std::string_view log,
                   std::string_view fields = "job=unit&branch=main") {
    return post_log(log, fmt::format("{}&commit=c{}&started_at={}", fields, commit,
                                     1'740'000'000 + 3600 * commit))["/id"];
  }

  /// Kiln.T0 gets slower at c30 of 60.
  void post_slowdown() {
    for (int commit = 0; commit < 60; ++commit) post(commit, timed_log(commit < 30 ? 400 : 900));
  }

  std::vector<std::string> sentences(const std::string& filter = "") {
    return get("/tests/changes?" + filter).each("/sentence");
  }
};

TEST_F(TrendRoutes, AChangeHasItsCommitsAndEvidenceOnceTheNightlyJobHasRun) {
  post_slowdown();
  recluster("dry_run=true");
  EXPECT_EQ(get("/tests/changes")["/analysed_at"], "null");
  recluster();
  recluster();
  const Answer changes = get("/tests/changes?worse=true&kind=duration&name=T0");
  EXPECT_THAT(changes.each("/sentence"),
              ElementsAre("Slower: from 400 ms to 900 ms (medians of 30 and 30 commits). The "
                          "job's typical test changed by +0%."));
  EXPECT_EQ(changes["/items/0/last_before/commit"], "c29");
  EXPECT_EQ(changes["/items/0/first_after/commit"], "c30");
  EXPECT_EQ(changes["/commits"], "60");
  EXPECT_EQ(get("/tests/summary?name=Kiln.T0")["/changes"], changes["/items"]);
  EXPECT_EQ(get("/tests/summary?name=Kiln.T1")["/changes"], "[]");
  EXPECT_THAT(get("/tests/slowest?limit=2").each("/median_ms"), ElementsAre("900", "303"));
  EXPECT_EQ(get("/tests/durations?name=Kiln.T0&job=unit")["/items/30/duration_ms"], "900");
  for (const char* filter : {"kind=flakes", "job=other", "platform=mac", "project=other"}) {
    EXPECT_THAT(sentences(filter), testing::IsEmpty()) << filter;
  }
  EXPECT_EQ(get("/tests/changes?kind=slow").status, 400);
}

TEST_F(TrendRoutes, PlatformsPullRequestsAndTheOrderOfArrivalDoNotMix) {
  for (int commit = 59; commit >= 0; --commit) {
    if (commit % 2 == 0) post(2 * commit + 1, timed_log(9000), "job=unit&branch=main&pr=7");
    post(2 * commit, timed_log(commit < 30 ? 400 : 900));
    if (commit >= 25) post(2 * commit + 1, timed_log(400, 3), "job=unit&branch=main&platform=mac");
  }
  recluster();
  const Answer changes = get("/tests/changes");
  EXPECT_THAT(changes.each("/first_after/commit"), ElementsAre("c60"));
  EXPECT_EQ(changes["/items/0/after/median_ms"], "900");
  // Only the other platform tested c59.
  EXPECT_EQ(changes["/items/0/commits_in_range"], "2");
}

TEST_F(TrendRoutes, AnXmlReportThatCountsSetUpIsNotComparedWithTheLog) {
  constexpr std::string_view report =
      R"(<testsuite tests="1"><testcase classname="Kiln" name="T0" time="5.001"/></testsuite>)";
  for (int commit = 0; commit < 60; ++commit) {
    if (commit >= 30) post(commit, report);
    post(commit, timed_log(400));
  }
  recluster();
  EXPECT_THAT(sentences(), testing::IsEmpty());
  EXPECT_EQ(get("/tests/slowest")["/items/0/median_ms"], "5001");
}

TEST_F(TrendRoutes, FlakesAreFoundInDefaultPytestOutputButNotWhenOnlyRetriesAreNew) {
  for (int commit = 0; commit < 70; ++commit) {
    std::vector<std::string> failures;
    if (commit % 2 == 0) failures.emplace_back("test_old - OSError: the door is stuck");
    if (commit % 2 == 0 && commit >= 40) failures.emplace_back("test_new - KeyError: 'cone'");
    if (commit > 5 && commit < 16) failures.emplace_back("test_new - ValueError: the pot cracked");
    post(commit, default_pytest_log(9, failures));
    if (commit % 2 == 0 && commit >= 40) {
      post(commit, default_pytest_log(9), "job=unit&branch=main&attempt=2");
    }
  }
  recluster();
  EXPECT_THAT(get("/tests/changes").each("/test"), ElementsAre("test_shop.py::test_new"));
  EXPECT_THAT(sentences(),
              ElementsAre("Flakier: it flaked at 0 of 30 commits before, and at 15 of 30 after. "
                          "Its pass is inferred at 45 commits."));
}

TEST_F(TrendRoutes, DeletingARunOrRetiringAJobRemovesWhatRestsOnIt) {
  post_slowdown();
  recluster();
  call("DELETE", "/runs/" + get("/tests/changes")["/items/0/last_before/run"]);
  EXPECT_THAT(sentences(), testing::IsEmpty());
  recluster();
  EXPECT_EQ(get("/tests/changes")["/items/0/last_before/commit"], "c28");

  post(1000, timed_log(1), "job=successor&branch=main");
  recluster();
  EXPECT_THAT(sentences(), testing::IsEmpty());
  EXPECT_THAT(get("/tests/slowest").each("/job"), testing::Each("successor"));
}

}  // namespace
}  // namespace faultline
