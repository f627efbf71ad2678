#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(Mocha, JoinsTheSuitesAndReadsAMessageThatIsNotIndented) {
  const LogReport report = triaged(R"(
  1 passing (21ms)
  1 pending
  3 failing

  1) Kiln
       door
         cools:

      AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

40 !== 20

      at Context.<anonymous> (kiln.js:3:53)
      at process.processImmediate (node:internal/timers:483:21)

  2) Kiln opens:
     Error: Timeout of 5ms exceeded.
      at listOnTimeout (node:internal/timers:581:17)

  3) Kiln
       shuts:
     TypeError: door.shut is not a function

npm ERR! Test failed.
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "Kiln door cools | AssertionError [ERR_ASSERTION]: Expected values to be strictly equal: | kiln.js:3",
          "Kiln opens | Error: Timeout of 5ms exceeded. | ",
          "Kiln shuts | TypeError: door.shut is not a function | "));
  EXPECT_THAT(report.failures.at(0).message.text, HasSubstr("40 !== 20"));
  EXPECT_EQ(report.failures.at(1).kind, Kind::timeout);
  EXPECT_THAT(report.failures.at(2).message.text, Not(HasSubstr("npm")));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 3, .skipped = 1}));
}

TEST(Mocha, ReadsSuitesWithoutTitlesAndAMessageOfSeveralLines) {
  EXPECT_THAT(failures_of(triaged(R"(
  1 passing (11m)
  1 failing

  1)

         Kiln
           cools:
     Error: too hot
by twenty degrees
      at Context.<anonymous> (kiln.js:3:53)
)")),
              ElementsAre("Kiln cools | Error: too hot | kiln.js:3"));
}

TEST(Jest, CountsAFailureThatTheSummaryRepeatsOnce) {
  const std::string failure = R"(
FAIL unit tests src/hot kiln.test.js (5.2 s)
  ● cools

    too hot

  console.error
    logged by another file
)";
  const LogReport report = triaged(failure + "Summary of all failing tests" + failure +
                                   "Tests:       2 failed, 2 total\n");
  EXPECT_THAT(failures_of(report), ElementsAre("src/hot kiln.test.js::cools | too hot | "));
  EXPECT_EQ(report.failures.at(0).message.text, "too hot");
  EXPECT_EQ(report.unshown, 1U);
}

TEST(Rspec, GivesTheErrorAndNotTheStatement) {
  const LogReport report = triaged(R"(
Pending: (Failures listed here are expected and do not affect your suite's status)

  1) Kiln waits
     # No reason given
     Failure/Error: expect(1).to eq 2
       expected: 2

Failures:

  1) Kiln cools down
     Failure/Error:
       expect(
         heat
       ).to eq(20)

       expected: 20
            got: 40
     # ./kiln_spec.rb:4:in `block (2 levels) in <top (required)>'

  2) Kiln opens
     Failure/Error: door.open

     NoMethodError:
       undefined method `open' for nil:NilClass
     # /var/lib/gems/hinge/lib/hinge.rb:9:in `call'
     # ./kiln.rb:6:in `open'

Finished in 0.02 seconds (files took 0.12 seconds to load)
4 examples, 2 failures, 1 pending
)");
  EXPECT_THAT(failures_of(report), ElementsAre("Kiln cools down | expected: 20 | ./kiln_spec.rb:4",
                                               "Kiln opens | NoMethodError: | ./kiln.rb:6"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 2, .skipped = 1}));
}

TEST(Rspec, APendingExampleIsMeantToFail) {
  EXPECT_EQ(triaged(R"(
Pending: (Failures listed here are expected and do not affect your suite's status)

  1) Kiln waits
     Failure/Error: expect(1).to eq 2

Finished in 0.02 seconds
2 examples, 0 failures, 1 pending
)")
                .outcome,
            Outcome::passed);
}

TEST(Rspec, CountsParallelProcessesOnce) {
  const std::string process = "Finished in 1 second\n2 examples, 0 failures\n\n";
  EXPECT_EQ(triaged(process + process + "4 examples, 0 failures\n").reported, Totals{.passed = 4});
}

TEST(Minitest, ReadsFailuresErrorsAndVerbosePasses) {
  const LogReport report = triaged(R"(
KilnTest#test_heats = 0.25 s = .
KilnTest#test_opens = 0.00 s = E

  1) Error:
KilnTest#test_opens:
RuntimeError: too warm
    kiln_test.rb:5:in `test_opens'

Failure:
Door#test_0001_shuts well [kiln_test.rb:8]:
Expected: 20
  Actual: 40

4 runs, 3 assertions, 1 failures, 1 errors, 1 skips
)",
                                   {.keep_results = true});
  EXPECT_THAT(failures_of(report),
              ElementsAre("KilnTest#test_opens | RuntimeError: too warm | kiln_test.rb:5",
                          "Door#test_0001_shuts well | Expected: 20 | kiln_test.rb:8"));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("KilnTest#test_heats"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 1, .errors = 1, .skipped = 1}));
}

TEST(Phpunit, KeepsTheDataSetAndLeavesRiskyTestsOut) {
  const LogReport report = triaged(R"(
There was 1 error:

1) Shop\KilnTest::testOpens
RuntimeException: too warm

/src/vendor/hinge/Hinge.php:9
/src/Kiln.php:6

--

There was 1 failure:

1) Shop\KilnTest::testCone with data set "tall one" (10)
Failed asserting that false is true.

/src/KilnTest.php:10

--

There was 1 risky test:

1) Shop\KilnTest::testRisky
This test did not perform any assertions

ERRORS!
Tests: 4, Assertions: 2, Errors: 1, Failures: 1, Skipped: 1, Risky: 1.
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "Shop\\KilnTest::testOpens | RuntimeException: too warm | /src/Kiln.php:6",
          "Shop\\KilnTest::testCone with data set \"tall one\" | Failed asserting that false is true. | /src/KilnTest.php:10"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 1, .errors = 1, .skipped = 1}));
}

/// Whether two PHPUnit tests that fail with these messages are one cluster.
bool are_one_cluster(std::string_view first, std::string_view second,
                     std::string_view second_test = "testB") {
  const LogReport report =
      triaged(concat({"There were 2 failures:\n\n1) T::testA with data set #0\n", first,
                      "\n\n/T.php:3\n\n2) T::", second_test, "\n", second, "\n\n/T.php:9\n"}));
  return report.failures.at(0).cluster == report.failures.at(1).cluster;
}

TEST(FailureList, AMatchersWordsDoNotMakeTwoTestsOneCluster) {
  for (const std::string_view bare :
       {"Failed asserting that false is true.", "Failed asserting that 4 matches expected 5.",
        "Expected false to be truthy.", "expected: 2\ngot: 1\n(compared using ==)",
        "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n4 !== 5"}) {
    EXPECT_FALSE(are_one_cluster(bare, bare)) << bare;
    EXPECT_TRUE(are_one_cluster(bare, bare, "testA with data set #1")) << bare;
  }
  constexpr std::string_view strings =
      "Failed asserting that two strings are equal.\n-'the kiln stays cold'\n+'the kiln burns hot'";
  EXPECT_TRUE(are_one_cluster(strings, strings));
  EXPECT_FALSE(are_one_cluster(strings, replace_all(strings, "hot", "cracked")));
  EXPECT_TRUE(
      are_one_cluster("PDOException: database is locked", "PDOException: database is locked"));
  EXPECT_FALSE(are_one_cluster("NameError:\nuninitialized constant Kiln",
                               "NameError:\nuninitialized constant Door"));
}

}  // namespace
}  // namespace faultline
