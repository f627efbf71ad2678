// Spans and the log state: nothing that failed in a log is forgiven, hidden or lost.

#include <fmt/core.h>

#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

using testing::Field;
using testing::SizeIs;

std::string pytest_run(std::string_view status, std::string_view python = "3.12") {
  const bool failed = status == "FAILED";
  return fmt::format(R"(========== test session starts ==========
platform linux -- Python {}.1, pytest-8.3.4
collected 1 item

t.py::test_a {} [100%]
{}=========== 1 {} in 0.10s ===========
)",
                     python, status,
                     failed ? "======== short test summary info ========\n"
                              "FAILED t.py::test_a - OSError: the door is stuck\n"
                            : "",
                     to_lower(status));
}

constexpr std::string_view failing_gtest = R"([==========] Running 1 test from 1 test suite.
[ RUN      ] Kiln.Heats
kiln_test.cc:7: Failure
Expected: (heat) > (900), actual: 20 vs 900
[  FAILED  ] Kiln.Heats (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Kiln.Heats

 1 FAILED TEST
)";

constexpr std::string_view passing_gtest = R"([==========] Running 1 test from 1 test suite.
[ RUN      ] Kiln.Heats
[       OK ] Kiln.Heats (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 1 test.
)";

/// "test @ scope" for each failure that did not pass on a retry.
std::vector<std::string> standing_failures(const LogReport& report) {
  std::vector<std::string> names;
  for (const Failure& failure : report.failures) {
    if (!failure.flaky) names.push_back(concat({failure.test, " @ ", failure.scope}));
  }
  return names;
}

TEST(LogState, APassOfTheSameNameElsewhereIsNoRetry) {
  const std::string failed = pytest_run("FAILED");
  for (const std::string& log :
       {failed + pytest_run("PASSED"), failed + pytest_run("PASSED", "3.13"),
        pytest_run("PASSED") + failed, concat({failing_gtest, passing_gtest}),
        actions_step("pytest old", failed, 1) +
            actions_step("pytest new", pytest_run("PASSED"), 0)}) {
    const LogReport report = triaged(log);
    EXPECT_THAT(standing_failures(report), SizeIs(1)) << log;
    EXPECT_EQ(report.outcome, Outcome::failed) << log;
  }
}

TEST(LogState, AWrapperMaySayThatARunIsARetry) {
  const LogReport report =
      triaged(pytest_run("FAILED") + "Attempt 1 failed. Retrying...\n" + pytest_run("PASSED"));
  EXPECT_THAT(report.failures, ElementsAre(Field(&Failure::flaky, true)));
  EXPECT_EQ(report.outcome, Outcome::passed);
}

TEST(LogState, ARetriedDownloadForgivesNoTest) {
  const LogReport report =
      triaged(pytest_run("FAILED") + "Retrying the download of clay.tar\n" + pytest_run("PASSED"));
  EXPECT_EQ(report.outcome, Outcome::failed);
}

TEST(LogState, EachToxEnvironmentHasResultsOfItsOwn) {
  const auto environment = [](std::string_view name, std::string_view status) {
    return concat({name, ": commands[0]> pytest -v\n", pytest_run(status),
                   status == "FAILED"
                       ? concat({name, ": exit 1 (0.31 seconds) /work> pytest -v pid=77\n"})
                       : ""});
  };
  const LogReport report =
      triaged(environment("oldest", "FAILED") + environment("latest", "PASSED") +
              environment("nightly", "FAILED"));
  EXPECT_THAT(standing_failures(report), ElementsAre("t.py::test_a @ oldest > Python 3.12",
                                                     "t.py::test_a @ nightly > Python 3.12"));
}

TEST(LogState, AToxEnvironmentWithNoTestsFailsByItself) {
  const LogReport report =
      triaged(concat({"unit: commands[0]> pytest -v\n", pytest_run("FAILED"), R"(
unit: exit 1 (0.31 seconds) /work> pytest -v pid=77
style: commands[0]> ./check-headers
kiln.py has no licence header
style: exit 1 (0.02 seconds) /work> ./check-headers pid=78
  unit: FAIL code 1 (0.40=setup[0.09]+cmd[0.31] seconds)
  style: FAIL code 1 (0.03=setup[0.01]+cmd[0.02] seconds)
  evaluation failed :( (0.51 seconds)
)"}));
  ASSERT_THAT(report.failures, SizeIs(2));
  EXPECT_EQ(report.failures[1].scope, "style");
  EXPECT_EQ(report.failures[1].message.headline(), "kiln.py has no licence header");
}

TEST(LogState, ProgramsWithNoNamesAreToldApartByTheirOrder) {
  EXPECT_THAT(standing_failures(triaged(concat({failing_gtest, failing_gtest}))),
              ElementsAre("Kiln.Heats @ ", "Kiln.Heats @ (2)"));
}

TEST(LogState, AScopeLeavesOutWhatVariesFromRunToRun) {
  const auto scope_in = [](std::string_view script) {
    return triaged(actions_step(script, failing_gtest, 1)).failures.at(0).scope;
  };
  EXPECT_EQ(scope_in("/tmp/build-8841377/kiln_test --seed 1734567890"),
            scope_in("/tmp/build-9107722/kiln_test --seed 1734569999"));
  EXPECT_NE(scope_in("build/kiln_test"), scope_in("build/glaze_test"));
}

TEST(LogState, ALaterOutageDoesNotHideTheStepThatFailedFirst) {
  const LogReport report =
      triaged(actions_step("./check-generated", "glazes.md is out of date\n", 1) +
              actions_step("./upload", "curl: (6) Could not resolve host: example.org\n", 6));
  EXPECT_EQ(cause_of(report).step, "Run ./check-generated");
  EXPECT_THAT(report.failures, UnorderedElementsAre(Field(&Failure::kind, Kind::other),
                                                    Field(&Failure::kind, Kind::infrastructure)));
}

TEST(LogState, AFailedStepThatSaysNothingIsAFailureBesideFailedTests) {
  const LogReport report =
      triaged(actions_step("pytest", pytest_run("FAILED"), 1) + actions_step("./audit", "", 3));
  ASSERT_THAT(report.failures, SizeIs(2));
  EXPECT_EQ(report.failures[1].step, "Run ./audit");
  EXPECT_EQ(report.failures[1].confidence, Confidence::low);
}

TEST(LogState, AKilledProgramIsListedBesideFailedTests) {
  const LogReport report = triaged(actions_step(
      "./all.sh",
      concat({failing_gtest, "all.sh: line 4:  412 Segmentation fault  ./glaze_test\n"}), 139));
  EXPECT_THAT(report.failures,
              ElementsAre(Field(&Failure::test, "Kiln.Heats"), Field(&Failure::kind, Kind::crash)));
}

TEST(LogState, AGateAfterPassingTestsFailsTheLog) {
  for (const std::string& log :
       {replace_all(pytest_run("PASSED"), "=========== 1",
                    "FAIL Required test coverage of 90% not reached. Total coverage: 71.43%\n"
                    "=========== 1"),
        concat({passing_gtest,
                "\nkiln_test.cc:9: ERROR: this mock object (used in test Kiln.Heats) should be "
                "deleted but never is. Its address is @0x55d0c8a0.\n"
                "ERROR: 1 leaked mock object found at program exit.\n"})}) {
    EXPECT_EQ(triaged(log).outcome, Outcome::failed) << log;
  }
}

TEST(LogState, OfSeveralJobsTheOneThatFailedIsBlamed) {
  const auto job = [](std::string_view name, std::string_view log) {
    std::string lines;
    for (const std::string_view line : split(trim_right(log), "\n")) {
      lines += concat({name, "\tUNKNOWN STEP\t2025-03-01T10:00:00.1234567Z ", line, "\n"});
    }
    return lines;
  };
  const std::string failed = job("mac", actions_step("./fire", "the shelf is too low\n", 1));
  const std::string passed = job("linux", actions_step("./fire", "error: no cache, going on\n", 0));
  const std::string cancelled = job("windows", actions_step("./fire", progress_lines(40), 0) +
                                                   "##[error]The operation was canceled.\n");
  for (const std::string& log :
       {concat({failed, passed, cancelled}), concat({cancelled, passed, failed})}) {
    const LogReport report = triaged_in_chunks(log, log.size());
    EXPECT_EQ(cause_of(report).message.headline(), "the shelf is too low");
    EXPECT_THAT(cause_of(report).scope, testing::StartsWith("mac"));
  }
}

TEST(LogState, AnAnnotationFailsAStepUnlessItIsMereStandardError) {
  const auto outcome_after = [](std::string_view annotation) {
    return triaged(actions_step("./publish", annotation, 0) +
                   "Post job cleanup.\nCleaning up orphan processes\n")
        .outcome;
  };
  EXPECT_EQ(outcome_after("##[error]Invalid format 'kiln 2'\n"), Outcome::failed);
  EXPECT_EQ(outcome_after("##[error]npm warn deprecated clay@1.0.0\nPublished 3 files\n"),
            Outcome::passed);
}

}  // namespace
}  // namespace faultline
