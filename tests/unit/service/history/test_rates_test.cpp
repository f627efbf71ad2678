#include <fmt/core.h>

#include "tests/support/verdicts.h"
#include "tests/unit/service/history/default_pytest.h"

namespace faultline {
namespace {

class TestRates : public Verdicts {
 protected:
  static std::string passing(std::size_t tests = 10) { return default_pytest_log(tests); }
  static std::string failing(std::size_t tests = 10) {
    return default_pytest_log(tests, {std::string(stuck)});
  }

  /// "failed/results, inferred, undetermined" for test_a.
  std::string rate(const std::string& filter = "") {
    const Answer summary = get("/tests/summary?name=test_a&" + filter);
    return fmt::format("{}/{}, {} inferred, {} undetermined", summary["/failed"],
                       summary["/results"], summary["/inferred_passes"], summary["/undetermined"]);
  }
};

TEST_F(TestRates, PassesAreInferredFromWholeRunsOfTheSameJob) {
  trunk(1, passing());
  trunk(2, failing());
  trunk(3, default_pytest_log(10, {"test_b - KeyError: 'cone'"}));
  trunk(4, passing(12));
  trunk(4, passing(30), "job=integration");
  EXPECT_EQ(rate(), "1/4, 3 inferred, 0 undetermined");
  EXPECT_THAT(get("/tests/history?name=test_a").each("/inferred"),
              ElementsAre("true", "true", "false", "true"));
}

TEST_F(TestRates, ARunThatMayHaveLeftTheTestOutIsNoPass) {
  trunk(1, failing());
  trunk(2, passing());
  trunk(3, passing(2));
  trunk(4, "===== test session starts =====\ncollected 10 items\n\ntest_shop.py ....");
  trunk(5, no_network);
  trunk(6, default_pytest_log(10, {}, /*skipped=*/1));
  EXPECT_EQ(rate(), "1/2, 1 inferred, 2 undetermined");
}

TEST_F(TestRates, NothingIsInferredBeforeATestWasAddedOrAfterItWasRemoved) {
  trunk(1, passing(15));
  trunk(2, passing(9));
  trunk(3, failing());
  trunk(4, passing());
  trunk(5, failing());
  trunk(6, passing(9));
  trunk(7, passing(15));
  EXPECT_EQ(rate(), "2/3, 1 inferred, 4 undetermined");
}

TEST_F(TestRates, NothingIsInferredFromARunThatNamesItsPasses) {
  trunk(1, pytest_log({std::string(stuck), "test_b"}));
  trunk(2, pytest_log({"test_b", "test_c"}));
  trunk(3, passing(2));
  trunk(3, R"(<testsuite><testcase classname="tests.test_shop" name="test_a"/>)"
           R"(<testcase classname="tests.test_shop" name="test_b"/></testsuite>)");
  EXPECT_EQ(rate(), "1/2, 0 inferred, 0 undetermined");
}

TEST_F(TestRates, OnlyTheShardThatHasTheTestPassesIt) {
  for (int commit = 1; commit <= 4; ++commit) {
    trunk(commit, commit == 1 ? failing() : passing(), "job=unit+shard+1");
    trunk(commit, commit == 3 ? failing() : passing(), "job=unit+shard+2");
  }
  EXPECT_EQ(rate("job=unit"), "2/4, 2 inferred, 0 undetermined");
}

TEST_F(TestRates, AJobIsKnownOnAnotherSystemByItsName) {
  trunk(1, failing(), "job=test+(windows-2022)&platform=windows");
  trunk(1, passing(), "job=test+(ubuntu-latest)&platform=linux");
  trunk(1, passing(), "job=test+(macos-14)");
  trunk(1, passing(), "job=docs+(ubuntu-latest)&platform=linux");
  EXPECT_EQ(rate(), "1/3, 2 inferred, 0 undetermined");
}

TEST_F(TestRates, EachRateCountsTheRunsThatItLeavesOut) {
  trunk(1, passing(9));
  trunk(2, failing());
  pull(1, passing(9), "branch=fix");
  trunk(2, failing(), "job=slow");
  const Answer summary = get("/tests/summary?name=test_a");
  EXPECT_EQ(summary["/undetermined"], "2");
  EXPECT_EQ(summary["/trunk/undetermined"], "1");
  EXPECT_THAT(summary.each("/undetermined", "/jobs"), ElementsAre("0", "2"));
}

TEST_F(TestRates, AnInferredPassExcusesNothing) {
  trunk(1, failing());
  trunk(2, passing());
  trunk(3, failing());
  trunk(4, passing());
  EXPECT_EQ(rate(), "2/4, 2 inferred, 0 undetermined");
  EXPECT_EQ(get("/tests/summary?name=test_a")["/flakes"], "0");
  EXPECT_EQ(verdict_of(pull(1, failing(), "base=c4")), "new");
}

TEST_F(TestRates, FiltersChooseRunsAndTrunkHasItsOwnRate) {
  trunk(1, failing());
  trunk(2, passing());
  trunk(2, failing(), "job=slow");
  for (int pr = 1; pr <= 3; ++pr) pull(pr, failing(), "branch=fix");
  EXPECT_EQ(rate("job=slow"), "1/1, 0 inferred, 0 undetermined");
  EXPECT_EQ(rate("branch=main&job=unit"), "1/2, 1 inferred, 0 undetermined");
  EXPECT_EQ(rate("since=2025-03-02&origin=trunk"), "1/2, 1 inferred, 0 undetermined");
  EXPECT_EQ(rate("origin=pulls"), "3/3, 0 inferred, 0 undetermined");
  const Answer summary = get("/tests/summary?name=test_a&limit=3");
  EXPECT_EQ(summary["/failed"], "3");
  EXPECT_EQ(summary["/trunk/failed"] + "/" + summary["/trunk/results"], "2/3");
  EXPECT_EQ(get("/tests/summary?name=test_a&origin=moon").status, 400);
}

TEST_F(TestRates, OldFailuresOnOnePlatformAreNamedBeyondTheSampleAndPagedOnce) {
  for (int commit = 1; commit <= 15; ++commit) {
    trunk(commit, passing(), "job=unit+(linux)&platform=linux");
    trunk(commit, commit <= 3 ? failing() : passing(), "job=unit+(windows)&platform=windows");
  }
  EXPECT_THAT(get("/tests/summary?name=test_a").each("/failed", "/jobs"), ElementsAre("0", "3"));
  const Answer latest = get("/tests/summary?name=test_a&limit=10");
  EXPECT_EQ(latest["/has_older"], "true");
  EXPECT_THAT(latest.each("/results", "/jobs"), ElementsAre("5", "5"));
  EXPECT_THAT(latest.each("/first_failed", "/jobs"), ElementsAre("null", "2025-03-01T00:00:00Z"));

  std::vector<std::string> paged;
  for (std::string cursor; cursor != "null";) {
    const Answer page = get("/tests/history?name=test_a&limit=7&cursor=" + cursor);
    std::ranges::copy(page.each("/run"), std::back_inserter(paged));
    cursor = page["/next"];
  }
  EXPECT_EQ(paged.size(), 30);
  EXPECT_EQ(paged, get("/tests/history?name=test_a").each("/run"));
}

TEST_F(TestRates, VariantsShowEachOfTheirErrors) {
  trunk(1, default_pytest_log(10, {"test_a[1] - KeyError: 'cone'", "test_a[2] - KeyError: 'cone'",
                                   "test_a[3] - OSError: the door is stuck"}));
  trunk(2, passing());
  const Answer family = get("/tests/family?name=test_a");
  EXPECT_EQ(family["/items/1/failure/message"], "KeyError: 'cone'");
  EXPECT_THAT(family.each("/message", "/items/1/other_failures"),
              ElementsAre("OSError: the door is stuck"));
  EXPECT_EQ(rate(), "1/2, 1 inferred, 0 undetermined");
  EXPECT_EQ(get("/tests/summary?name=test_a&variants=true").each("/id", "/clusters").size(), 2);
}

}  // namespace
}  // namespace faultline
