// Runs that leave tests not run, and their neighbours that only look as if they did.

#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

using testing::SizeIs;

TEST(EarlyStops, PytestSaysHowManyTestsItsFirstFailureLeftOut) {
  const LogReport report = triaged(R"(
========== test session starts ==========
collected 480 items / 5 deselected / 475 selected

t.py ................F
======== short test summary info ========
FAILED t.py::test_q - OSError: the door is stuck
!!!!!!! stopping after 1 failures !!!!!!!
== 1 failed, 16 passed, 5 deselected in 0.10s ==
)");
  ASSERT_THAT(report.early_stops, SizeIs(1));
  EXPECT_EQ(report.early_stops[0].describe(), "458 of 475 tests did not run");
  EXPECT_EQ(report.early_stops[0].failure_line, report.failures.at(0).line);
  EXPECT_TRUE(report.partial());
}

TEST(EarlyStops, StoppingAtTheLastTestLeavesNoneOut) {
  EXPECT_FALSE(triaged(R"(
========== test session starts ==========
collected 2 items

t.py .F                            [100%]
======== short test summary info ========
FAILED t.py::test_b - OSError: the door is stuck
!!!!!!! stopping after 1 failures !!!!!!!
====== 1 failed, 1 passed in 0.10s ======
)")
                   .partial());
}

TEST(EarlyStops, ACollectionErrorStopsEveryTest) {
  EXPECT_THAT(triaged(R"(
========== test session starts ==========
collected 12 items / 1 error
======== short test summary info ========
ERROR glaze_test.py - ModuleNotFoundError: No module named 'glaze'
!! Interrupted: 1 error during collection !!
============ 1 error in 0.10s ===========
)")
                  .early_stops,
              ElementsAre(testing::Field(&EarlyStop::not_run, 12)));
}

TEST(EarlyStops, PytestKilledInItsReportIsPartial) {
  EXPECT_TRUE(triaged(R"(
========== test session starts ==========
collected 3 items

t.py F.F                           [100%]
================ FAILURES ===============
_________________ test_a ________________
E   OSError: the door is stuck

t.py:2: OSError
)")
                  .partial());
}

TEST(EarlyStops, GtestFailFastSkipsTheRest) {
  const LogReport report = triaged(R"(
[==========] Running 3 tests from 1 test suite.
[ RUN      ] Kiln.Heats
kiln_test.cc:7: Failure
Expected: (heat) > (900), actual: 20 vs 900
[  FAILED  ] Kiln.Heats (0 ms)
[ RUN      ] Kiln.Cools
kiln_test.cc:9: Skipped

[  SKIPPED ] Kiln.Cools (0 ms)
[ RUN      ] Kiln.Opens
kiln_test.cc:11: Skipped

[  SKIPPED ] Kiln.Opens (0 ms)
[==========] 3 tests from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  SKIPPED ] 2 tests, listed below:
[  SKIPPED ] Kiln.Cools
[  SKIPPED ] Kiln.Opens
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Kiln.Heats

 1 FAILED TEST
)");
  EXPECT_THAT(report.early_stops, ElementsAre(testing::Field(&EarlyStop::not_run, 2)));
}

TEST(EarlyStops, ACrashLeavesTheRestOfItsProgram) {
  const LogReport report = triaged(R"(
[==========] Running 5 tests from 1 test suite.
[ RUN      ] Kiln.Heats
[       OK ] Kiln.Heats (0 ms)
[ RUN      ] Kiln.Cools
Segmentation fault (core dumped)
)");
  ASSERT_THAT(report.early_stops, SizeIs(1));
  EXPECT_EQ(report.early_stops[0].describe(), "3 of 5 tests did not run");
}

}  // namespace
}  // namespace faultline
