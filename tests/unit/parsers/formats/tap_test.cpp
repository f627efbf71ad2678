#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view tap_log = R"(
TAP version 13
# Subtest: Kiln
    # Subtest: heats
    ok 1 - heats
    # Subtest: cools \#1
    not ok 2 - cools \#1
      ---
      location: 'kiln.test.js:4:28'
      failureType: 'testCodeFailure'
      error: |-
        Expected values to be strictly equal:

        40 !== 20
      name: 'AssertionError'
      stack: |-
        TestContext.<anonymous> (kiln.test.js:5:58)
      ...
    # Subtest: glazes
    not ok 3 - glazes # TODO
    1..3
not ok 1 - Kiln
  ---
  failureType: 'subtestsFailed'
  error: '1 subtest failed'
  ...
1..1
# fail 1
)";

TEST(Tap, NamesASubtestAndNotItsParent) {
  const LogReport report = triaged(tap_log);
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "Kiln > cools #1 | AssertionError: Expected values to be strictly equal: | kiln.test.js:5"));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("Kiln > heats"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 1, .skipped = 1}));
  EXPECT_FALSE(report.partial());
}

TEST(Tap, AParentWithAnErrorOfItsOwnFailsToo) {
  EXPECT_THAT(
      tests_that(TestStatus::failed, triaged(replace_all(tap_log, "subtestsFailed", "hookFailed"))),
      ElementsAre("Kiln > cools #1", "Kiln"));
}

TEST(Tap, NamesTapesAssertionsAfterTheirTest) {
  EXPECT_THAT(failures_of(triaged(R"(
TAP version 13
# heats
ok 1 should be strictly equal
# cools
not ok 2 should be strictly equal
  ---
    operator: equal
    expected: 20
    actual:   40
    at: Test.<anonymous> (/shop/kiln.js:3:29)
  ...

1..2
)")),
              ElementsAre("cools > should be strictly equal | operator: equal | /shop/kiln.js:3"));
}

TEST(Tap, ReadsTheCommentsOfBatsAndCountsWhatDidNotRun) {
  const LogReport report = triaged(R"(
1..5
ok 1 heats
not ok 2 cools
# (in test file kiln.bats, line 4)
#   `[ 40 -eq 20 ]' failed
ok 3 rests # skip later
)");
  EXPECT_THAT(failures_of(report), ElementsAre("cools | `[ 40 -eq 20 ]' failed | kiln.bats:4"));
  EXPECT_EQ(report.early_stops.at(0).not_run, 2U);
}

TEST(Tap, ALogThatLacksItsFirstResultsIsPartial) {
  EXPECT_TRUE(triaged("not ok 7 - cools\nok 8 - heats\n1..8\n").partial());
}

TEST(Tap, APassInAnotherStreamIsNoRetry) {
  EXPECT_EQ(triaged("1..1\nnot ok 1 - cools\n1..1\nok 1 - cools\n").outcome, Outcome::failed);
}

TEST(Tap, ATodoIsNoFailureNorIsWhatFailsInIt) {
  const LogReport report = triaged(R"(
1..3
ok 1 - heats
not ok 2 - glazes # TODO later
# Subtest: door
    not ok 1 - opens
    1..1
not ok 3 - door # TODO later
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

TEST(Tap, OtherLinesThatStartWithOkAreNoRun) {
  const LogReport report = triaged("ok 1 file copied\n");
  EXPECT_THAT(report.formats, IsEmpty());
  EXPECT_EQ(report.outcome, Outcome::unknown);
}

constexpr std::string_view prove_log = R"(
no fuel at t/fuel.t line 1.
# Looks like your test exited with 255 just after 1.
t/fuel.t ..
Dubious, test returned 255 (wstat 65280, 0xff00)
Failed 2/3 subtests

#   Failed test 'cools'
#   at t/kiln.t line 3.
#          got: '40'
#     expected: '20'

    #   Failed test 'opens'
    #   at t/kiln.t line 6.
    #          got: 'a'
    #     expected: 'b'

#   Failed test 'door'
#   at t/kiln.t line 7.
# Looks like you failed 2 tests of 3.
t/kiln.t ..
1..3
ok 1 - heats
not ok 2 - cools
not ok 3 - door
Dubious, test returned 2 (wstat 512, 0x200)
Failed 2/3 subtests

Test Summary Report
-------------------
t/fuel.t (Wstat: 65280 (exited 255) Tests: 1 Failed: 0)
  Non-zero exit status: 255
  Parse errors: Bad plan.  You planned 3 tests but ran 1.
t/kiln.t (Wstat: 512 (exited 2) Tests: 3 Failed: 2)
  Failed tests:  2-3
Files=2, Tests=4,  0 wallclock secs ( 0.04 usr  0.01 sys =  0.05 CPU)
Result: FAIL
)";

TEST(Prove, NamesFailedTestsAndAScriptThatDied) {
  const LogReport report = triaged(prove_log);
  EXPECT_THAT(failures_of(report),
              ElementsAre("t/fuel.t | no fuel at t/fuel.t line 1. | t/fuel.t:1",
                          "t/kiln.t::cools | got: '40' | t/kiln.t:3",
                          "t/kiln.t::door | got: 'a' | t/kiln.t:6"));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("t/kiln.t::heats"));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 2, .errors = 1}));
  EXPECT_EQ(report.unshown, 0U);
  EXPECT_TRUE(report.partial());
}

TEST(Prove, CountsFailuresThatHaveNoDiagnostics) {
  EXPECT_EQ(triaged(replace_all(prove_log, "Failed: 2)", "Failed: 3)")).unshown, 1U);
}

TEST(Prove, ATodoThatPassesIsNoFailure) {
  const LogReport report = triaged(R"(
t/kiln.t .. ok
All tests successful.

Test Summary Report
-------------------
t/kiln.t (Wstat: 0 Tests: 2 Failed: 0)
  TODO passed:   2
Files=1, Tests=2,  0 wallclock secs ( 0.04 usr  0.01 sys =  0.05 CPU)
Result: PASS
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

}  // namespace
}  // namespace faultline
