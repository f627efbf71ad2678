#include "tests/support/logs.h"

namespace faultline {
namespace {

// tests/e2e/test_gtest.py runs the real thing. These are logs that it cannot easily print.

TEST(Gtest, SpacesMayBeCollapsedByPasting) {
  const LogReport report = triaged(R"(
[ RUN ] Kiln/Heat.Rises/2, where GetParam() = (3, FP16)
kiln_test.cpp:40: Failure
Expected: (heat) > (900), actual: 20 vs 900
[ FAILED ] Kiln/Heat.Rises/2, where GetParam() = (3, FP16) (12 ms)
[ RUN ] Kiln.Cools
[ OK ] Kiln.Cools (0 ms)
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "Kiln/Heat.Rises/2 | Expected: (heat) > (900), actual: 20 vs 900 | kiln_test.cpp:40"));
  EXPECT_EQ(cause_of(report).duration, std::chrono::milliseconds(12));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("Kiln.Cools"));
}

TEST(Gtest, ReadsMsvcSpelling) {
  EXPECT_THAT(failures_of(triaged(R"(
[ RUN      ] Kiln.Heats
C:\src\kiln_test.cpp(40): error: Value of: hot()
  Actual: false
[  FAILED  ] Kiln.Heats (0 ms)
)")),
              ElementsAre(R"(Kiln.Heats | Value of: hot() | C:\src\kiln_test.cpp:40)"));
}

TEST(Gtest, TagsThatATestPrintsAreNotResults) {
  const LogReport report = triaged(R"(
[ RUN      ] Printer.ShowsFailures
[  FAILED  ] Sample.Test (0 ms)
no line end[       OK ] Printer.ShowsFailures (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 1 test.
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

TEST(Gtest, ACancelledJobDoesNotBlameTheRunningTest) {
  const LogReport report =
      triaged("[ RUN      ] Kiln.Heats\n##[error]The operation was canceled.\n");
  EXPECT_THAT(failures_of(report), ElementsAre(" | The operation was canceled. | "));
}

}  // namespace
}  // namespace faultline
