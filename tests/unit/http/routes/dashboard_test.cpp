#include "model/test_names.h"
#include "store/history/trunk.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

using Dashboard = ApiTest;

TEST_F(Dashboard, OnlyTheLastAttemptAtEachJobsNewestCommitIsBroken) {
  const auto on_trunk = [&](const std::string& fields, const std::string& result) {
    post_log(pytest_log({result}), "branch=main&" + fields);
  };
  on_trunk("job=a&commit=c2&commit_time=2025-01-02", "test_x - KeyError: 'still broken'");
  on_trunk("job=a&commit=c1&commit_time=2025-01-01", "test_x - OSError: an old commit run again");
  on_trunk("job=b&commit=c2", "test_x - OSError: mended by a second attempt");
  on_trunk("job=b&commit=c2&attempt=2", "test_x");
  on_trunk("job=a&commit=c3&pr=7", "test_x - ValueError: only in a pull request");
  const Answer overview = get("/overview");
  EXPECT_THAT(overview.each("/title", "/broken"), ElementsAre("KeyError: 'still broken'"));
  EXPECT_EQ(overview["/trunk_runs"], "2");
  EXPECT_EQ(overview["/broken/0/jobs/0/name"], "a");
  EXPECT_THAT(get("/overview?job=b").each("/title", "/largest"),
              ElementsAre("OSError: mended by a second attempt"));
}

TEST_F(Dashboard, NewClustersAreThoseFirstSeenLately) {
  post_log(pytest_log({"test_x - KeyError: 'old'"}), "started_at=2025-01-01");
  post_log(pytest_log({"test_x - KeyError: 'old'", "test_y - KeyError: 'young'"}),
           "started_at=2025-03-01");
  EXPECT_THAT(get("/overview").each("/title", "/new"), ElementsAre("KeyError: 'young'"));
}

TEST_F(Dashboard, APastedMessageFindsTheLikestClusterFirst) {
  post_log(
      pytest_log({"test_a - HTTPError: 404 from the stock service",
                  "test_b - HTTPError: 503 from the stock service", "test_c - KeyError: 'rate'"}));
  EXPECT_THAT(get("/similar?q=E+httperror:+503+from+the+stock+service+at+a.py").each("/title"),
              ElementsAre(HasSubstr("503"), HasSubstr("404")));
  EXPECT_THAT(get("/similar?q=keyerr").each("/title"), ElementsAre("KeyError: 'rate'"));
}

TEST_F(Dashboard, VariantsFoldUnderTheirTest) {
  post_log(pytest_log({"test_a[1]", "test_a[2]", "test_ab - KeyError: 'other'"}),
           "started_at=2025-01-01");
  post_log(pytest_log({"test_a[1]", "test_a[2] - KeyError: 'rate'"}), "started_at=2025-01-02");
  const std::string family = "/tests/family?name=" + get("/tests?q=test_a%5B")["/items/0/family"];
  EXPECT_THAT(get(family).each("/outcome"), ElementsAre("failed", "passed"));
  EXPECT_THAT(get(family).each("/passed", "/variants"), ElementsAre("1", "2"));
  EXPECT_THAT(get(family + "&limit=1").each("/run"), ElementsAre("2"));
  EXPECT_EQ(test_family("Sizes/Kiln.Fires/3"), "Sizes/Kiln.Fires");
}

TEST_F(Dashboard, ALogHasStepsMatchesAndPlainLines) {
  post_log("hello\n" + actions_step("make", "10%\r\x1b[32mBuilt\x1b[0m\r\n", 0) +
           actions_step("check", "a.c:1:1: error: not built\n", 1));
  const Answer outline = get("/runs/1/outline");
  EXPECT_THAT(outline.each("/line", "/steps"), ElementsAre("2", "7"));
  EXPECT_EQ(outline["/failures"], "[11]");
  EXPECT_EQ(get("/runs/1/log?from=6&to=6&plain=true").body, "Built\n");
  const Answer first = get("/runs/1/matches?q=BUILT&limit=1");
  EXPECT_EQ(first["/items"], "[6]");
  EXPECT_EQ(get("/runs/1/matches?q=BUILT&cursor=" + first["/next"])["/items"], "[11]");
}

TEST_F(Dashboard, AGroupIsTitledByAWholeMessage) {
  post_log(pytest_log({"test_a - Runti...", "test_b - RuntimeError: the kiln is cold"}));
  EXPECT_THAT(get("/check?run=1").each("/title", "/groups"),
              ElementsAre("RuntimeError: the kiln is cold"));
}

}  // namespace
}  // namespace faultline
