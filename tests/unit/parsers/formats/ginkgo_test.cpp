#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view ginkgo_log = R"(
=== RUN   TestKiln
Running Suite: Kiln Suite - /shop
Will run 4 of 4 specs
•
------------------------------
• [FAILED] [0.001 seconds]
Kiln when shut [It] cools
/shop/kiln_test.go:7

  Timeline >>
  error: logged on purpose
  [FAILED] in [It] - /shop/kiln_test.go:8 @ 03/01/25 10:00:00.1
  << Timeline

  [FAILED] Expected
      <int>: 40
  to equal
      <int>: 20
  In [It] at: /shop/kiln_test.go:8 @ 03/01/25 10:00:00.1
------------------------------
• [PANICKED] [0.000 seconds]
Kiln [BeforeEach] opens
  [BeforeEach] /shop/kiln_test.go:10
  [It] /shop/kiln_test.go:12

  [PANICKED] Test Panicked
  In [BeforeEach] at: /go/src/runtime/map.go:205 @ 03/01/25 10:00:00.1

  assignment to entry in nil map

  Full Stack Trace
    example.org/kiln.init.func1.3()
    	/shop/kiln_test.go:11 +0x25
------------------------------
↺ [FLAKEY TEST - TOOK 2 ATTEMPTS TO PASS] [0.000 seconds]
Kiln settles
/shop/kiln_test.go:14
------------------------------

Ran 4 of 4 Specs in 0.003 seconds
FAIL! -- 2 Passed | 2 Failed | 1 Flaked | 0 Pending | 0 Skipped
--- FAIL: TestKiln (0.00s)
FAIL
FAIL	example.org/kiln	0.009s
)";

TEST(Ginkgo, NamesSpecsAndNotTheGoTestThatRunsThem) {
  const LogReport report = triaged(ginkgo_log);
  EXPECT_THAT(
      failures_of(report),
      ElementsAre("Kiln when shut cools | Expected | /shop/kiln_test.go:8",
                  "Kiln opens | panic: assignment to entry in nil map | /shop/kiln_test.go:11",
                  "Kiln settles |  | "));
  EXPECT_TRUE(report.failures.at(2).flaky);
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 2}));
  EXPECT_FALSE(report.partial());
}

TEST(Ginkgo, AGoTestBesideTheSuiteStillFails) {
  const std::string log =
      replace_all(ginkgo_log, "\nFAIL\n", "\n--- FAIL: TestDoor (0.00s)\nFAIL\n");
  EXPECT_THAT(tests_that(TestStatus::failed, triaged(log)), Contains("example.org/kiln.TestDoor"));
}

TEST(Ginkgo, CountsTheSpecsThatDidNotRun) {
  EXPECT_EQ(triaged(replace_all(ginkgo_log, "run 4 of 4", "run 9 of 9")).early_stops.at(0).not_run,
            5U);
  EXPECT_TRUE(triaged(before(ginkgo_log, "Ran 4")).partial());
}

TEST(Ginkgo, AnAttemptThatVersionOneRetriesIsFlakyOnlyIfTheSuitePasses) {
  const std::string attempt = R"(
Running Suite: Kiln Suite
Will run 1 of 1 specs
------------------------------
• Failure [0.001 seconds]
Kiln
/shop/kiln_test.go:5
  settles [It]
  /shop/kiln_test.go:9

  still too hot

  /shop/kiln_test.go:10
------------------------------
)";
  const LogReport passed =
      triaged(attempt + "SUCCESS! -- 1 Passed | 0 Failed | 1 Flaked | 0 Pending | 0 Skipped\n");
  EXPECT_THAT(failures_of(passed),
              ElementsAre("Kiln settles | still too hot | /shop/kiln_test.go:10"));
  EXPECT_EQ(passed.outcome, Outcome::passed);
  const LogReport failed =
      triaged(attempt + "FAIL! -- 0 Passed | 1 Failed | 0 Pending | 0 Skipped\n");
  EXPECT_FALSE(failed.failures.at(0).flaky);
}

TEST(Ginkgo, AVerboseRunNamesItsPasses) {
  const LogReport report = triaged(R"(
Running Suite: Kiln Suite - /shop
------------------------------
Kiln heats
/shop/kiln_test.go:6
  error: logged on purpose
• [0.001 seconds]
------------------------------
SUCCESS! -- 1 Passed | 0 Failed | 0 Pending | 0 Skipped
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("Kiln heats"));
}

}  // namespace
}  // namespace faultline
