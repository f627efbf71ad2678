#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

using testing::Field;

constexpr std::string_view first_failure = R"([0/2] Running tests...
[1/2] Kiln.Heats (4 ms)
Note: Google Test filter = Kiln.Heats
[==========] Running 1 test from 1 test suite.
[ RUN      ] Kiln.Heats
kiln_test.cc:7: Failure
Expected: (heat) > (900), actual: 20 vs 900
[  FAILED  ] Kiln.Heats (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Kiln.Heats

 1 FAILED TEST
[1/2] Kiln.Heats returned with exit code 1 (4 ms)
)";

TEST(GtestParallel, ARetryThatPassesIsFlaky) {
  const LogReport report = triaged(concat({first_failure, R"([2/3] Kiln.Cools (3 ms)
[3/3] Kiln.Heats (3 ms)
FAILED TESTS (1/3):
       4 ms: ./kiln_test Kiln.Heats (try #1)
)"}));
  EXPECT_THAT(report.failures, ElementsAre(Field(&Failure::flaky, true)));
  EXPECT_EQ(report.outcome, Outcome::passed);
}

TEST(GtestParallel, APassInAnotherProgramIsNoRetry) {
  const LogReport report = triaged(concat({first_failure, R"([2/2] Kiln.Heats (3 ms)
FAILED TESTS (1/2):
       4 ms: ./kiln_test Kiln.Heats
)"}));
  EXPECT_THAT(report.failures, ElementsAre(Field(&Failure::flaky, false)));
}

TEST(GtestParallel, AnInterruptedTestIsListedBesideAFailedOne) {
  const LogReport report = triaged(concat({first_failure, R"(FAILED TESTS (1/2):
       4 ms: ./kiln_test Kiln.Heats
INTERRUPTED TESTS (1/2):
Interrupted: ./kiln_test Kiln.Cools
)"}));
  EXPECT_THAT(tests_that(TestStatus::failed, report), ElementsAre("Kiln.Heats", "Kiln.Cools"));
}

}  // namespace
}  // namespace faultline
