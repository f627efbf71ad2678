#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view xctest_log = R"(
Test Case '-[Shop.KilnTests testCools]' started.
/shop/KilnTests.swift:9: error: -[Shop.KilnTests testCools] : XCTAssertEqual failed: ("40") is not equal to ("20")
/shop/KilnTests.swift:10: error: -[Shop.KilnTests testCools] : XCTAssertTrue failed
Test Case '-[Shop.KilnTests testCools]' failed (0.004 seconds).
Test Case '-[Shop.KilnTests testHeats]' started.
Test Case '-[Shop.KilnTests testHeats]' passed (0.001 seconds).
Test Case '-[Shop.KilnTests testRests]' started.
Test Case '-[Shop.KilnTests testRests]' skipped (0.001 seconds).
Test Suite 'All tests' failed at 2025-03-01 10:00:00.000.
	 Executed 3 tests, with 1 test skipped and 2 failures (0 unexpected) in 0.006 (0.007) seconds
)";

TEST(XcTest, CountsTestsAndNotAssertions) {
  const LogReport report = triaged(xctest_log);
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          R"(Shop.KilnTests.testCools | XCTAssertEqual failed: ("40") is not equal to ("20") | /shop/KilnTests.swift:9)"));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("Shop.KilnTests.testHeats"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 1, .skipped = 1}));
  EXPECT_FALSE(report.partial());
}

TEST(XcTest, ALogThatLacksResultsIsPartial) {
  EXPECT_TRUE(triaged(replace_all(xctest_log, "Executed 3", "Executed 9")).partial());
}

TEST(XcTest, BlamesACrashOnTheRunningTest) {
  const LogReport report = triaged(R"(
Test Case 'KilnTests.testOpens' started at 2025-03-01 10:00:00.000
Shop/Kiln.swift:4: Fatal error: Index out of range
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre("KilnTests.testOpens | Fatal error: Index out of range | Shop/Kiln.swift:4"));
  EXPECT_EQ(report.failures.at(0).kind, Kind::crash);
  EXPECT_TRUE(report.partial());
}

TEST(XcTest, APassOnAnotherDeviceIsNoRetry) {
  const LogReport report = triaged(R"(
Test case 'KilnTests.testCools()' failed on 'Clone 1 of iPhone' (0.004 seconds)
Test case 'KilnTests.testCools()' passed on 'Clone 1 of iPad' (0.004 seconds)
** TEST FAILED **
)");
  EXPECT_EQ(report.failures.at(0).test, "KilnTests.testCools");
  EXPECT_FALSE(report.failures.at(0).flaky);
}

TEST(XcTest, ALaterIterationIsARetryUnlessPassingTestsRepeatToo) {
  const std::string retried = R"(
Test Case '-[KilnTests testSettles]' started (Iteration 1 of 2).
Test Case '-[KilnTests testSettles]' failed (0.004 seconds).
Test Case '-[KilnTests testSettles]' started (Iteration 2 of 2).
Test Case '-[KilnTests testSettles]' passed (0.004 seconds).
Test Case '-[KilnTests testWarms]' started (Iteration 1 of 2).
Test Case '-[KilnTests testWarms]' passed (0.004 seconds).
)";
  const std::string repeated = R"(Test Case '-[KilnTests testWarms]' started (Iteration 2 of 2).
Test Case '-[KilnTests testWarms]' passed (0.004 seconds).
)";
  const std::string end = "Test Suite 'All tests' failed at 2025-03-01 10:00:00.000.\n";
  EXPECT_EQ(triaged(retried + end).outcome, Outcome::passed);
  EXPECT_EQ(triaged(retried + repeated + end).outcome, Outcome::failed);
}

}  // namespace
}  // namespace faultline
