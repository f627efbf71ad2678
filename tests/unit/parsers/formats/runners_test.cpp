#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(Bazel, CountsTheTestsInsideATargetOnce) {
  const LogReport report = triaged(R"(
FAIL: //kiln:heat_test (see /out/test.log)
==================== Test output for //kiln:heat_test:
[ RUN      ] Heat.Rises
heat_test.cc:4: Failure
Value of: hot()
[  FAILED  ] Heat.Rises (0 ms)
================================================================================
//kiln:cool_test                                                (cached) PASSED in 0.1s
//kiln:heat_test                                                         FAILED in 0.2s
//kiln:slow_test                                                        TIMEOUT in 60.0s
Executed 2 out of 3 tests: 1 test passes and 2 fail locally.
)");
  EXPECT_THAT(tests_that(TestStatus::failed, report),
              ElementsAre("Heat.Rises", "//kiln:slow_test"));
  EXPECT_EQ(report.failures.at(1).kind, Kind::timeout);
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 2}));
}

TEST(Catch2, NamesTheCaseAndNotItsSection) {
  const LogReport report = triaged(R"(
-------------------------------------------------------------------------------
The kiln heats
  when lit
-------------------------------------------------------------------------------
kiln.cpp:4
...............................................................................

kiln.cpp:7: FAILED:
  REQUIRE( heat() == 900 )
with expansion:
  20 == 900

===============================================================================
test cases: 3 | 2 passed | 1 failed
)");
  EXPECT_THAT(failures_of(report),
              ElementsAre("The kiln heats | REQUIRE( heat() == 900 ) | kiln.cpp:7"));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 1}));
}

TEST(Doctest, GivesTheFailedCheck) {
  EXPECT_THAT(failures_of(triaged(R"(
kiln.cpp:4:
TEST CASE:  the kiln heats

kiln.cpp:5: ERROR: CHECK( heat() == 900 ) is NOT correct!
  values: CHECK( 20 == 900 )

[doctest] test cases: 2 | 1 passed | 1 failed | 0 skipped
)")),
              ElementsAre("the kiln heats | CHECK( heat() == 900 ) is NOT correct! | kiln.cpp:5"));
}

TEST(GoTest, GivesSubtestsAndTiesAPanicToItsOwnTest) {
  const LogReport report = triaged(R"(
=== RUN   TestHeat
=== RUN   TestHeat/cone_6
    heat_test.go:12: got 20, want 900
--- FAIL: TestHeat (0.00s)
    --- FAIL: TestHeat/cone_6 (0.00s)
=== RUN   TestQuiet
--- FAIL: TestQuiet (0.00s)
=== RUN   TestCool
--- PASS: TestCool (0.01s)
=== RUN   TestDoor
--- FAIL: TestDoor (0.00s)
panic: assignment to entry in nil map [recovered]
FAIL	example.org/kiln	0.01s
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "example.org/kiln.TestHeat/cone_6 | got 20, want 900 | heat_test.go:12",
          "example.org/kiln.TestQuiet |  | ",
          "example.org/kiln.TestDoor | panic: assignment to entry in nil map [recovered] | "));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("example.org/kiln.TestCool"));
}

TEST(CargoTest, GivesThePanicOfEachTest) {
  const LogReport report = triaged(R"(
running 2 tests
test cools ... ok
test heats ... FAILED

failures:

---- heats stdout ----
thread 'heats' panicked at src/lib.rs:9:5:
the door is open

failures:
    heats

test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
)");
  EXPECT_THAT(tests_that(TestStatus::failed, report), ElementsAre("heats"));
  EXPECT_THAT(cause_of(report).message.text, HasSubstr("the door is open"));
  EXPECT_EQ(cause_of(report).message.location, "src/lib.rs:9");
}

TEST(Jest, NamesFileSuiteAndTitle) {
  const LogReport report = triaged(R"(
FAIL src/kiln.test.js
  kiln
    ✓ cools (3 ms)
    ✕ heats (1 ms)

  ● kiln › heats

    TypeError: door.close is not a function

    > 4 |   door.close();
      at Object.close (src/kiln.test.js:4:8)

Tests:       1 failed, 1 passed, 2 total
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "src/kiln.test.js::kiln › heats | TypeError: door.close is not a function | src/kiln.test.js:4"));
  EXPECT_THAT(tests_that(TestStatus::passed, report),
              ElementsAre("src/kiln.test.js::kiln › cools"));
}

TEST(Surefire, ReadsBothSpellingsAndSkipsFrameworkFrames) {
  const LogReport report = triaged(R"(
[INFO]  T E S T S
[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.05 s <<< FAILURE! -- in shop.KilnTest
[ERROR] shop.KilnTest.heats -- Time elapsed: 0.01 s <<< FAILURE!
org.opentest4j.AssertionFailedError: expected: <900> but was: <20>
	at org.junit.jupiter.api.Assertions.assertEquals(Assertions.java:531)
	at shop.KilnTest.heats(KilnTest.java:9)

[ERROR] opens(shop.KilnTest)  Time elapsed: 0 s  <<< ERROR!
java.lang.IllegalStateException: locked
	at shop.Door.open(Door.java:4)

[ERROR] Tests run: 3, Failures: 1, Errors: 1, Skipped: 0
[INFO] BUILD FAILURE
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "shop.KilnTest.heats | org.opentest4j.AssertionFailedError: expected: <900> but was: <20> | KilnTest.java:9",
          "shop.KilnTest.opens | java.lang.IllegalStateException: locked | Door.java:4"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 1, .errors = 1}));
}

TEST(Gradle, ReadsTheShortExceptionFormat) {
  const LogReport report = triaged(R"(
KilnTest > heats() FAILED
    java.lang.AssertionError at KilnTest.java:9

3 tests completed, 1 failed
BUILD FAILED in 2s
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "KilnTest.heats | java.lang.AssertionError at KilnTest.java:9 | KilnTest.java:9"));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 1}));
}

TEST(Unittest, APrintedFailLineIsNoResult) {
  const LogReport report =
      triaged("FAIL: test_sample (docs.Example)\n.\nRan 1 test in 0.001s\n\nOK\n");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

}  // namespace
}  // namespace faultline
