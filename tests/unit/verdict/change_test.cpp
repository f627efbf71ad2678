// Which commit of a pull request is judged, and which jobs are expected at it.

#include "tests/support/verdicts.h"

namespace faultline {
namespace {

class PullRequest : public Verdicts {
 protected:
  void SetUp() override { trunk(1, log_of("test_a")); }

  void report(std::string_view job, std::string_view commit, std::string_view result,
              std::string_view more = "") {
    post_log(log_of(result), fmt::format("pr=1&base=c1&job={}&commit={}&{}", job, commit, more));
  }
  Answer check() { return get("/check?pr=1"); }
};

TEST_F(PullRequest, ASlowJobOfAnOlderCommitDoesNotMakeItTheLatest) {
  report("unit", "first", "test_a");
  report("unit", "second", stuck);
  report("slow", "first", "test_a");
  EXPECT_EQ(check()["/commit"], "second");
  EXPECT_EQ(check()["/result"], "failed");
}

TEST_F(PullRequest, TimesOrderCommitsThatArriveInReverse) {
  report("unit", "second", stuck, "started_at=2025-03-11");
  report("unit", "first", "test_a", "started_at=2025-03-10");
  report("unit", "first", "test_a", "started_at=2025-03-12&attempt=2");
  EXPECT_EQ(check()["/commit"], "second");
}

TEST_F(PullRequest, AForcePushBackMakesAnOlderCommitTheLatest) {
  const std::string runs = "url=https://github.com/octo/shop/actions/runs/";
  report("unit", "first", stuck, runs + "100&started_at=2025-03-10");
  report("unit", "second", "test_a", runs + "101&started_at=2025-03-11");
  report("unit", "first", stuck, runs + "100&attempt=2&started_at=2025-03-12");
  EXPECT_EQ(check()["/commit"], "second") << "running a job again is no push";
  report("unit", "first", stuck, runs + "102&started_at=2025-03-13");
  EXPECT_EQ(check()["/commit"], "first");
  report("unit", "third", "test_a", runs + "103&started_at=2025-03-14");
  EXPECT_EQ(check()["/commit"], "third");
}

TEST_F(PullRequest, AJobThatReportedBeforeIsAwaited) {
  report("unit", "first", stuck);
  report("lint", "second", "test_b");
  EXPECT_EQ(check()["/result"], "unknown");
  EXPECT_EQ(check()["/summary"], "unit has not reported");
  EXPECT_EQ(get("/check?commit=second")["/result"], "unknown");
  EXPECT_EQ(get("/check?pr=1&job=lint")["/result"], "passed");

  report("unit", "second", "test_a");
  EXPECT_EQ(check()["/result"], "passed");
}

TEST_F(PullRequest, EveryShardIsAwaited) {
  report("unit+shard+1+of+2", "first", "test_a");
  report("unit+shard+2+of+2", "first", "test_b");
  report("unit+shard+1+of+2", "second", "test_a");
  EXPECT_EQ(check()["/summary"], "unit shard 2 of 2 has not reported");
}

TEST_F(PullRequest, AJobThatRunsNowhereAnyLongerIsNotAwaited) {
  report("old", "first", "test_a", "started_at=2025-03-02");
  report("unit", "second", "test_a", "started_at=2025-04-02");
  trunk(30, log_of("test_a"));
  EXPECT_EQ(check()["/result"], "passed");
  EXPECT_THAT(check()["/notes/0"], HasSubstr("no longer waited for"));
}

TEST_F(PullRequest, WaitingCanBeTurnedOff) {
  restart("[verdicts]\nwait_hours = 0");
  report("unit", "first", "test_a");
  report("lint", "second", "test_b");
  EXPECT_EQ(check()["/result"], "passed");
}

}  // namespace
}  // namespace faultline
