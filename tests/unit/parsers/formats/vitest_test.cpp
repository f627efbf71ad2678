#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view vitest_log = R"(
 RUN  v4.1.12 /shop

 ✓ kiln.test.js > Kiln > heats 1ms
 × kiln.test.js > Kiln > opens 1 1ms
   → door is stuck
 × kiln.test.js > Kiln > opens 2 1ms
 ↓ kiln.test.js > Kiln > rests
 ✓ kiln.test.js > Kiln > settles 1ms (retry x1)
 × kiln.test.js > Kiln > waits 23ms

⎯⎯⎯⎯⎯⎯⎯ Failed Tests 3 ⎯⎯⎯⎯⎯⎯⎯

 FAIL  kiln.test.js > Kiln > opens 1
 FAIL  kiln.test.js > Kiln > opens 2
TypeError: door is stuck
 ❯ door door.js:2:28
      2| const door = () => { throw new TypeError('door is stuck') }
       |                            ^
 ❯ kiln.test.js:7:39

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/2]⎯

 FAIL  kiln.test.js > Kiln > waits
Error: Test timed out in 20ms.
 ❯ kiln.test.js:12:3

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[2/2]⎯

 Test Files  1 failed (1)
      Tests  3 failed | 2 passed | 1 skipped (6)
   Start at  10:31:37
)";

TEST(Vitest, GivesASharedErrorToEachTest) {
  const LogReport report = triaged(vitest_log);
  EXPECT_THAT(
      failures_of(report),
      ElementsAre("kiln.test.js::Kiln > settles |  | ",
                  "kiln.test.js::Kiln > opens 1 | TypeError: door is stuck | door.js:2",
                  "kiln.test.js::Kiln > opens 2 | TypeError: door is stuck | door.js:2",
                  "kiln.test.js::Kiln > waits | Error: Test timed out in 20ms. | kiln.test.js:12"));
  EXPECT_TRUE(report.failures.at(0).flaky);
  EXPECT_EQ(report.failures.at(3).kind, Kind::timeout);
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("kiln.test.js::Kiln > heats"));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 3, .skipped = 1}));
  EXPECT_FALSE(report.partial());
}

TEST(Vitest, NamesTheFailedTestsOfACutLog) {
  const LogReport report = triaged(before(vitest_log, "⎯"));
  EXPECT_THAT(tests_that(TestStatus::failed, report), Contains("kiln.test.js::Kiln > waits"));
  EXPECT_TRUE(report.partial());
}

TEST(Vitest, CountsTheTestsThatBailLeftOut) {
  EXPECT_EQ(triaged(replace_all(vitest_log, "(6)", "(9)")).early_stops.at(0).not_run, 3U);
}

TEST(Vitest, NamesTheProjectWithOrWithoutColour) {
  for (const char* heading : {"FAIL  |unit| ", "FAIL   unit  "}) {
    EXPECT_THAT(tests_that(TestStatus::failed, triaged(replace_all(vitest_log, "FAIL  ", heading))),
                Contains("|unit| kiln.test.js::Kiln > waits"));
  }
}

TEST(Vitest, AFileThatDoesNotLoadAndAnUnhandledErrorBothFail) {
  const LogReport report = triaged(R"(
⎯⎯⎯⎯⎯⎯ Failed Suites 1 ⎯⎯⎯⎯⎯⎯⎯

 FAIL  door.test.js [ door.test.js ]
Error: Cannot find module './hinge.js'
 ❯ door.test.js:1:1

⎯⎯⎯⎯⎯⎯ Unhandled Errors ⎯⎯⎯⎯⎯⎯

Vitest caught 1 unhandled error during the test run.

⎯⎯⎯⎯ Unhandled Rejection ⎯⎯⎯⎯⎯
Error: too late
 ❯ kiln.test.js:2:44
⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯

 Test Files  1 failed | 1 passed (2)
      Tests  1 passed (1)
     Errors  1 error
)");
  EXPECT_THAT(failures_of(report),
              ElementsAre("door.test.js | Error: Cannot find module './hinge.js' | door.test.js:1",
                          " | Error: too late | kiln.test.js:2"));
  EXPECT_TRUE(report.partial());
}

TEST(Vitest, APassingRunIsQuiet) {
  const LogReport report = triaged(R"(
 RUN  v4.1.12 /shop
stderr | kiln.test.js > heats
Error: logged on purpose

 ✓ kiln.test.js (3 tests) 16ms

 Test Files  1 passed (1)
      Tests  2 passed | 1 expected fail (3)
   Start at  10:31:45
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
  EXPECT_EQ(report.reported, Totals{.passed = 3});
}

}  // namespace
}  // namespace faultline
