#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view meson_log = R"(
1/5 kiln:heats      OK              0.03s
2/5 kiln:cools down FAIL            0.04s   exit status 1
>>> MALLOC_PERTURB_=235 /shop/build/cools
――――――――――――――――――――――――――――――――――――― ✀  ―――――――――――――――――――――――――――――――――――――
stderr:
still too hot
――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――――

3/5 kiln:cracks     EXPECTEDFAIL    0.03s   exit status 1
4/5 kiln:holds      UNEXPECTEDPASS  0.03s
5/5 kiln:opens      FAIL            0.02s   killed by signal 11 SIGSEGV

Summary of Failures:

2/5 kiln:cools down FAIL            0.04s   exit status 1
4/5 kiln:holds      UNEXPECTEDPASS  0.03s
5/5 kiln:opens      FAIL            0.02s   killed by signal 11 SIGSEGV

Ok:                1
Expected Fail:     1
Fail:              2
Unexpected Pass:   1

Full log written to /shop/build/meson-logs/testlog.txt
)";

TEST(Meson, ListsEachFailureOnce) {
  const LogReport report = triaged(meson_log);
  EXPECT_THAT(failures_of(report),
              ElementsAre("kiln:cools down | still too hot | ",
                          "kiln:holds | The test passed, but was expected to fail | ",
                          "kiln:opens | The test crashed: killed by signal 11 SIGSEGV | "));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("kiln:heats", "kiln:cracks"));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 3}));
  EXPECT_FALSE(report.partial());
}

TEST(Meson, CountsTheTestsThatDidNotRun) {
  EXPECT_EQ(triaged(before(meson_log, "3/5")).early_stops.at(0).not_run, 3U);
}

TEST(Meson, TakesMessagesFromATestLogThatFollowsTheConsole) {
  const LogReport report = triaged(R"(
1/1 kiln:cools FAIL            0.04s   exit status 1

Ok:                0
Fail:              1

Log of Meson test suite run on 2025-03-01T10:00:00.738260
==================================== 1/1 =====================================
test:         kiln:cools
result:       exit status 1
----------------------------------- stderr -----------------------------------
still too hot
==============================================================================

Summary of Failures:

1/1 kiln:cools FAIL            0.04s   exit status 1

Ok:                0
Fail:              1
)");
  EXPECT_THAT(failures_of(report), ElementsAre("kiln:cools | still too hot | "));
  EXPECT_EQ(report.reported, Totals{.failed = 1});
  EXPECT_FALSE(report.partial());
}

TEST(Meson, ATestLogOfAnotherRunKeepsItsFailures) {
  const LogReport report = triaged(concat({meson_log, R"(
Log of Meson test suite run on 2025-03-01T10:00:00.738260

Summary of Failures:

1/1 shelf:holds FAIL            0.04s   exit status 1

Ok:                0
Fail:              1
)"}));
  EXPECT_THAT(tests_that(TestStatus::failed, report), Contains("shelf:holds"));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 4}));
}

TEST(Meson, AnExpectedFailureIsQuiet) {
  const LogReport report = triaged(R"(
1/1 kiln:cracks RUNNING
kiln.c:3:1: error: cracked
1/1 kiln:cracks EXPECTEDFAIL    0.01s   exit status 1

Ok:                0
Expected Fail:     1
Fail:              0
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

}  // namespace
}  // namespace faultline
