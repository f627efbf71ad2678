// Lines that stand between a reader and the cause, and changes to a log that must not move it.

#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::array<std::string_view, 4> real_errors{
    "kiln.c:3:1: error: unknown type name 'glaze'", "Error: migration 7 needs the column pots.size",
    "TypeError: Cannot read properties of undefined", "fire.sh: line 3: kiln: command not found"};

std::string blamed_in_step(const std::string& output) {
  return blamed_in(actions_step("./fire.sh", output, 1));
}

TEST(CauseUnderMutation, IsNotBuriedByTeardown) {
  std::string teardown;
  for (std::size_t i = 0; i < 400; ++i) teardown += "Stopping container " + word_for(i) + "\n";
  teardown += "could not remove the network: it is in use\n";
  for (const std::string_view error : real_errors) {
    EXPECT_EQ(blamed_in_step(concat({error, "\n", teardown})), error);
  }
}

TEST(CauseUnderMutation, IsNotDroppedForHarmlessWords) {
  for (const std::string_view error : real_errors) {
    for (const std::string_view words : {"with no errors field", "while retrying"}) {
      const std::string line = std::string(error).insert(error.rfind(": "), concat({": ", words}));
      EXPECT_EQ(blamed_in_step("heating the kiln now\n" + line + "\nbye for now\n"), line);
    }
  }
}

TEST(CauseUnderMutation, IsNotInAJobThatPassedBefore) {
  const std::string other_job =
      actions_step("./probe", "probe.c:1:1: error: no AVX here\n", 0) + "Post job cleanup.\n";
  for (const std::string_view error : real_errors) {
    EXPECT_EQ(blamed_in(other_job + "Current runner version: '2.320.0'\n" +
                        actions_step("./fire.sh", concat({error, "\n"}), 1)),
              error);
  }
}

TEST(CauseUnderMutation, IsNotExcusedByALaterInstall) {
  EXPECT_EQ(blamed_in_step("kiln.c:3:1: error: no glaze\nmake: *** [all] Error 2\n"
                           "Successfully installed reporter-2.1\ncould not find the report\n"),
            "kiln.c:3:1: error: no glaze");
}

TEST(HarmlessLine, IsOnlyAGuessAndNeverAnOutage) {
  const LogReport report = triaged(actions_step(
      "./fire.sh", "curl: (6) Could not resolve host: example.org. Will retry in 2 seconds.\n", 1));
  EXPECT_THAT(cause_of(report).message.text, HasSubstr("Could not resolve host"));
  EXPECT_EQ(cause_of(report).kind, Kind::other);
  EXPECT_EQ(cause_of(report).confidence, Confidence::low);
}

TEST(HarmlessLine, ThatIsASpecificErrorIsStillComparedWithTrunk) {
  for (const std::string error :
       {"Error: expected no errors, got 3", "ERROR: cools is marked XFAIL but passed",
        "Error: coverage 45% [=====     ] is too low"}) {
    const LogReport report =
        triaged(actions_step("./fire.sh", "kiln.c:3:1: error: no glaze\n" + error + "\n", 1));
    EXPECT_THAT(report.unlisted_errors, Contains(testing::Field(&UnlistedError::text, error)));
  }
}

TEST(Outage, ThatTheJobWentOnFromGivesWayToALaterError) {
  EXPECT_EQ(blamed_in_step("curl: (6) Could not resolve host: example.org\n" + progress_lines(80) +
                           "fire.sh: line 9: ./glaze.sh: Permission denied\n"),
            "fire.sh: line 9: ./glaze.sh: Permission denied");
}

TEST(Heading, ThatIsNotTheCauseIsComparedWithAllItsLines) {
  const LogReport report = triaged(actions_step(
      "./gradlew",
      "Error: the agent is missing\n* What went wrong:\nExecution failed for task ':api'.\n> fire() was removed\n",
      1));
  EXPECT_THAT(report.unlisted_errors,
              Contains(testing::Field(&UnlistedError::text, HasSubstr("fire() was removed"))));
}

TEST(HarmlessLine, DoesNotFailALog) {
  EXPECT_EQ(triaged("Error: the shelf is busy, retrying\n").outcome, Outcome::unknown);
}

TEST(HarmlessLine, ThatAUserIgnoresIsNeverTheCause) {
  const Rules rules = Rules::parse("[[ignore]]\npattern = 'telemetry'\n", "rules.toml");
  EXPECT_EQ(blamed_in(actions_step("./fire.sh", "Error: telemetry is off\n", 1), {.rules = rules}),
            "Process completed with exit code 1.");
}

TEST(Heading, GivesWayToItsReason) {
  const LogReport report = triaged("rake aborted!\nthe glaze is missing\nTasks: TOP => default\n",
                                   {.outcome = Outcome::failed});
  EXPECT_EQ(cause_of(report).message.text, "the glaze is missing");
  EXPECT_EQ(cause_of(report).line, 2);
}

TEST(Tally, PointsBackToTheFirstTestThatItCounts) {
  std::string log = "cools the vase:   FAIL\n";
  for (std::size_t i = 0; i < 300; ++i) log += word_for(i) + " the pot:   OK\n";
  log += "glazes the vase:   FAIL\ncould not open the optional report\n";
  for (const std::string_view tally : {"passed 300, failed 2", "One or more tests failed."}) {
    EXPECT_EQ(blamed_in_step(concat({log, tally, "\n"})), "cools the vase:   FAIL");
  }
}

TEST(Wrapper, GivesWayToTheToolsOwnError) {
  const std::string gradle =
      "\nFAILURE: Build failed with an exception.\n\n* What went wrong:\n"
      "Execution failed for task ':site'.\n> Process 'node' finished with non-zero exit value 1\n";
  EXPECT_EQ(blamed_in_step("Error: Cannot find module 'glaze'\n" + progress_lines(30) + gradle),
            "Error: Cannot find module 'glaze'");
  EXPECT_EQ(blamed_in_step(gradle), "Execution failed for task ':site'.");
}

TEST(MissingFile, GivesWayToTheCommandThatFailedToMakeIt) {
  EXPECT_EQ(blamed_in_step("Error: the template has no title\n" + progress_lines(5) +
                           "cp: cannot stat 'site.html': No such file or directory\n"),
            "Error: the template has no title");
}

TEST(Trailer, IsNoCause) {
  EXPECT_EQ(blamed_in_step("three pots are too heavy\nmake[1]: Leaving directory '/src'\n"
                           "failed-pots.tar  45%|#####     | 9/20\n"),
            "three pots are too heavy");
}

TEST(StockWords, YieldToALineThatSaysWhatFailed) {
  for (const std::string_view closing :
       {"Error: One or more errors occurred.", "ERROR: Something went wrong, see the log above"}) {
    EXPECT_EQ(blamed_in_step(concat({"could not weigh the first pot\n", closing, "\n"})),
              "could not weigh the first pot");
  }
  EXPECT_EQ(blamed_in_step("could not weigh the first pot\nError: 窯が熱すぎます\n"),
            "Error: 窯が熱すぎます");
}

TEST(UsageMessage, PointsToTheComplaintAboveIt) {
  const std::string help = "Usage: kiln [options]\n\nOptions:\n" + progress_lines(30);
  EXPECT_EQ(blamed_in_step("Unknown switch -j\n" + help), "Unknown switch -j");
  EXPECT_NE(blamed_in_step("kiln version 3, a tool\n" + help), "kiln version 3, a tool");
}

TEST(ProgressBar, DoesNotHideAnErrorOnItsLine) {
  EXPECT_THAT(blamed_in_step(" 45%|#####     | 9/20ValueError: no glaze\nsweeping the floor now\n"),
              HasSubstr("ValueError: no glaze"));
}

TEST(SkippedTest, IsNoCauseForItsReason) {
  EXPECT_EQ(blamed_in_step("could not weigh the pot\nSKIP cools the kiln: it fails on Windows\n"),
            "could not weigh the pot");
}

TEST(Heading, TellsErrorsApartByTheirInnermostReason) {
  const auto signature_without = [](std::string_view library) {
    return cause_of(triaged(concat({"* What went wrong:\nExecution failed for task ':jar'.\n",
                                    "> Could not resolve all files for configuration ':run'.\n",
                                    "   > Could not find ", library, ".\n\nBUILD FAILED in 2s\n"})))
        .signature;
  };
  EXPECT_NE(signature_without("glaze"), signature_without("clay"));
}

TEST(Stack, AtTheEndFailsALogWhoseTestsPassed) {
  const std::string passed = "TAP version 13\nok 1 - cools\n1..1\n";
  EXPECT_EQ(triaged(passed + "TypeError: pot is undefined\n    at sweep (a.js:3:1)\n").outcome,
            Outcome::failed);
  EXPECT_EQ(triaged(passed + "TypeError: pot is undefined\n").outcome, Outcome::passed);
}

TEST(Travis, HasStepsInALogWithoutItsMarkers) {
  EXPECT_EQ(blamed_in("Build language: c\n$ ./install\nError: the cache is cold\n$ ./weigh\n"
                      "three pots are too heavy\nThe command \"./weigh\" exited with 1.\n"),
            "three pots are too heavy");
}

TEST(Candidate, GivesThePointsOfEachFeature) {
  const LogReport report =
      triaged("Error: the door is open\n" + progress_lines(40), {.outcome = Outcome::failed});
  EXPECT_THAT(
      report.candidates.at(0).reason,
      testing::MatchesRegex("a specific error \\+[0-9]+; lines of output follow it -[0-9]+.*"));
}

}  // namespace
}  // namespace faultline
