#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

// tests/e2e/test_pytest.py runs the real thing. These are logs that it cannot easily print.

TEST(Pytest, ATailSaysHowLittleItShows) {
  const LogReport report = triaged(R"(
FAILED t.py::test_a - RuntimeError: the kiln driver is too old for this glaze
FAILED t.py::test_with_a_long_name - RuntimeError: the kiln driver is...
FAILED t.py::test_with_another_name - MemoryError: shelf ran out of ...
= 900 failed, 12 passed, 3 skipped in 100.00s (0:01:40) =
)");
  EXPECT_EQ(report.reported, (Totals{.passed = 12, .failed = 900, .skipped = 3}));
  EXPECT_EQ(report.unshown, 897);
  ASSERT_EQ(report.failures.size(), 3);
  EXPECT_EQ(report.failures[1].cluster, report.failures[0].cluster);
  EXPECT_NE(report.failures[2].cluster, report.failures[0].cluster);
  EXPECT_FALSE(report.failures[0].inferred);
  EXPECT_TRUE(report.failures[1].inferred);
}

TEST(Pytest, AnIdMayHoldTheSeparatorAndAStatus) {
  EXPECT_THAT(failures_of(triaged(R"(
========== test session starts ==========
t.py::test_a[1 - 2] FAILED [ 50%]
t.py::test_b[it FAILED before] PASSED [100%]
======== short test summary info ========
FAILED t.py::test_a[1 - 2] - assert 3 - 1 == 4
====== 1 failed, 1 passed in 0.10s ======
)")),
              ElementsAre("t.py::test_a[1 - 2] | assert 3 - 1 == 4 | "));
}

TEST(Pytest, AStatusMayFollowTheTestsOwnOutput) {
  const LogReport report = triaged(R"(
========== test session starts ==========
t.py::test_a warming up
FAILED to reach the cache, going on
PASSED
t.py::test_b no line endPASSED
=========== 2 passed in 0.10s ===========
)");
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("t.py::test_a", "t.py::test_b"));
  EXPECT_EQ(report.outcome, Outcome::passed);
}

TEST(Pytest, TheRunningTestIsBlamedForAKill) {
  const LogReport report = triaged(actions_step("pytest -v", R"(
========== test session starts ==========
t.py::test_a PASSED [ 50%]
t.py::test_b
run.sh: line 1:  412 Killed                  pytest -v
)",
                                                137));
  EXPECT_EQ(cause_of(report).test, "t.py::test_b");
  EXPECT_EQ(cause_of(report).kind, Kind::crash);
  EXPECT_TRUE(report.partial());
}

}  // namespace
}  // namespace faultline
