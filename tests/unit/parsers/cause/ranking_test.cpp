#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(Cause, IsTheFirstErrorOfACascade) {
  const LogReport report = triaged(R"(
kiln.c:3:1: error: unknown type name 'glaze'
    3 | glaze g;
kiln.c:9:5: error: 'g' undeclared
make[1]: *** [Makefile:4: kiln.o] Error 1
make: *** [Makefile:2: all] Error 2
)");
  EXPECT_EQ(report.outcome, Outcome::failed);
  EXPECT_EQ(report.failures.size(), 2);
  EXPECT_EQ(cause_of(report).message.location, "kiln.c:3");
  EXPECT_EQ(cause_of(report).kind, Kind::build);
}

TEST(Cause, SurvivesALongParallelBuild) {
  EXPECT_EQ(
      blamed_in("a.c:1:1: error: no kiln\n" + progress_lines(3000) + "make: *** [all] Error 2\n"),
      "a.c:1:1: error: no kiln");
}

TEST(Cause, IsInTheStepThatFailed) {
  const LogReport report = triaged(actions_step("./probe", "a.c:1:1: error: no AVX here\n", 0) +
                                   actions_step("./fire", "Error: the door is open\n", 1) +
                                   "Post job cleanup.\nfatal: not a git repository\n");
  EXPECT_EQ(cause_of(report).message.text, "Error: the door is open");
  EXPECT_EQ(cause_of(report).step, "Run ./fire");
}

TEST(Cause, IsNotTheClosingLinesOfAToolThatNeverSaysError) {
  for (const auto& [cause, rest] : std::initializer_list<std::pair<std::string, std::string>>{
           {"/src/build.xml:1: the glaze is missing", "\nTotal time: 0 seconds"},
           {"a.lua:1:7: unused variable x", "a.lua:1:11: accessing glaze\nTotal: 2 warnings"},
           {"a.js: line 1, col 10, Missing semicolon.",
            "a.js: line 2, col 8, Use '==='.\n\n2 errors"},
           {"==130== Invalid read of size 4", "==130==    at 0x1: main\n==130== HEAP SUMMARY:"},
           {"diff k.go.orig k.go", "--- k.go.orig\n+++ k.go\n-func main(){}\n+func main() {}"}}) {
    EXPECT_EQ(blamed_in(concat({"Checking the kiln\n", cause, "\n", rest, "\n"})), cause);
  }
}

TEST(Cause, IsNotTheEchoedScript) {
  EXPECT_EQ(
      blamed_in(actions_step("./fire\necho 'a.c:1:1: error: echoed'", "the door is open\n", 1)),
      "the door is open");
}

TEST(Cause, IsNotAWrappersTraceback) {
  EXPECT_EQ(blamed_in(R"(
/usr/bin/ld: cannot find -lglaze: No such file or directory
collect2: error: ld returned 1 exit status
Traceback (most recent call last):
  File "build.py", line 3, in <module>
    check_call(["make"])
subprocess.CalledProcessError: Command '['make']' returned non-zero exit status 2.
)"),
            "/usr/bin/ld: cannot find -lglaze: No such file or directory");
}

TEST(Cause, IsNotAnExceptionRaisedFromAChildsExitStatus) {
  EXPECT_EQ(blamed_in("a.c:1:1: error: no kiln\n" + progress_lines(2000) +
                      R"(Traceback (most recent call last):
  File "build.py", line 3, in run
subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2.

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "build.py", line 5, in run
BuildError: the extension did not build
)"),
            "a.c:1:1: error: no kiln");
}

TEST(Cause, IsNotAProbeARetryOrAnErrorThatTheScriptWentOnFrom) {
  for (const std::string_view harmless :
       {"conftest.c:9:2: error: unknown type name 'bool'\n",
        "curl: (6) Could not resolve host: example.org. Will retry in 2 seconds.\n",
        "+ rm stale\nrm: cannot remove 'stale': No such file or directory\n+ true\n",
        "ERROR: No matching distribution found for glaze\nSuccessfully installed glaze-1.0\n"}) {
    EXPECT_EQ(blamed_in(concat({harmless, "Upload failed: the shelf is full\n"})),
              "Upload failed: the shelf is full");
  }
}

TEST(Cause, FallsBackOnTheLastOutputWithLowConfidence) {
  const LogReport report =
      triaged(actions_step("./weigh", "weighing\nthree pots are too heavy\n+ exit 1\n", 1));
  EXPECT_EQ(cause_of(report).message.text, "three pots are too heavy");
  EXPECT_EQ(cause_of(report).confidence, Confidence::low);
}

TEST(Cause, IsAComplaintAboutAPlaceRatherThanTheLinesAfterIt) {
  for (const std::string complaint :
       {"src/Kiln.kt:4:1: Unexpected blank line", "src/kiln.cc:4:  Missing space before {",
        "kiln.proto:4:10:Field name should be lower case", "Dockerfile:4 DL3008 Pin versions",
        "docs/kiln.md:4:5 - Unknown word (glase)"}) {
    const LogReport report = triaged(actions_step(
        "./lint", complaint + "\nChecking the shelf\n2 files checked\nTotal errors found: 1\n", 1));
    EXPECT_EQ(cause_of(report).message.text, complaint);
    EXPECT_THAT(cause_of(report).message.location, testing::EndsWith(":4"));
  }
}

TEST(Cause, IsNotAWarningOrAFrameThatNamesAPlace) {
  for (const std::string aside :
       {"kiln.c:4:1: warning: unused variable 'cone'", "kiln.py:4: DeprecationWarning: use glaze",
        "kiln.rb:4:in `fire the kiln'", "example.org:443 is the shop"}) {
    EXPECT_EQ(blamed_in(aside + "\nthree pots are too heavy\n"), "three pots are too heavy");
  }
}

TEST(Cause, IsWhatFailedRatherThanHowMany) {
  EXPECT_EQ(blamed_in("could not lift the pot\nlifting\nlifting\nlifting\n4 tests, 1 failure\n"),
            "could not lift the pot");
  EXPECT_EQ(blamed_in("lifting\n4 tests, 1 failure\n"), "4 tests, 1 failure");
}

TEST(Cause, IsLastOutputThatIsNotHarmless) {
  EXPECT_EQ(blamed_in("three pots are too heavy\n  ✓ weighs the vase\n"),
            "three pots are too heavy");
  EXPECT_EQ(blamed_in("weighing\nWARNING: pots are heavy\n"), "WARNING: pots are heavy");
}

TEST(Cause, IsTheExitCodeWhenNothingElseShows) {
  EXPECT_EQ(blamed_in(actions_step("false", "", 1)), "Process completed with exit code 1.");
}

TEST(Cause, IsNotWhatPassingRunsPrint) {
  constexpr std::string_view log =
      "error: the glaze ran\ndone\nnow\nthen\nerror: telemetry is off\n";
  EXPECT_EQ(blamed_in(log), "error: telemetry is off");
  const auto is_noise = [](std::string_view line) { return contains(line, "telemetry"); };
  EXPECT_EQ(blamed_in(log, {.is_noise = is_noise}), "error: the glaze ran");
}

TEST(Cause, TakesItsLocationFromTheLinesAroundIt) {
  EXPECT_EQ(
      cause_of(triaged("error[E0308]: mismatched types\n --> src/kiln.rs:4:9\n")).message.location,
      "src/kiln.rs:4");
}

TEST(Cause, TakesItsLocationFromAHeadingAboveIt) {
  for (
      const std::string_view log :
      {"kiln.src:3:1:\n\n    3 | x = 1\n      | 1\nError: Symbol 'x' at (1) has no IMPLICIT type\n",
       "  File \"kiln.src\", line 3\n    def f(:\n          ^\nSyntaxError: invalid syntax\n",
       "In kiln.src line 3:\necho $1\n     ^-- SC2086 (info): Double quote this.\n"}) {
    EXPECT_EQ(cause_of(triaged(log)).message.location, "kiln.src:3");
  }
}

TEST(Cause, NamesTheRootOfAJavaChain) {
  const LogReport report = triaged(R"(
java.lang.RuntimeException: no schedule
	at Kiln.main(Kiln.java:4)
Caused by: java.lang.NumberFormatException: six
	at Cone.parse(Cone.java:9)
)");
  EXPECT_THAT(cause_of(report).message.text,
              HasSubstr("no schedule\nCaused by: java.lang.NumberFormatException: six"));
}

TEST(Cause, IsTheBrokenRuleThatMavenOnlyPointsTo) {
  const std::string rule =
      "[WARNING] Rule 0: enforcer.RequireJavaVersion failed with message:\n"
      "Detected JDK Version: 1.8.0 is not in the allowed range [11,).\n" +
      progress_lines(20);
  const LogReport report =
      triaged(rule + "[ERROR] Failed to execute goal enforce: Some Enforcer rules have failed.\n");
  EXPECT_THAT(cause_of(report).message.text, HasSubstr("with message:\nDetected JDK Version"));
  EXPECT_NE(triaged(rule + "[INFO] BUILD SUCCESS\n").outcome, Outcome::failed);
}

TEST(Cause, IsTheCheckBelowAHeadingThatOnlyAnnouncesIt) {
  EXPECT_EQ(blamed_in("SystemCheckError: System check identified some issues:\n\nERRORS:\n"
                      "shop.Pot.kiln: (fields.E304) Reverse accessor clashes.\n"),
            "shop.Pot.kiln: (fields.E304) Reverse accessor clashes.");
}

TEST(Cause, TwoMissingJavaSymbolsStayApart) {
  const LogReport report = triaged(
      "[ERROR] /A.java:[3,9] cannot find symbol\n  symbol: class Glaze\n"
      "[ERROR] /A.java:[4,9] cannot find symbol\n  symbol: class Clay\n");
  EXPECT_NE(report.failures.at(0).cluster, report.failures.at(1).cluster);
}

TEST(Outcome, AHealthyJobIsQuietWhateverItPrints) {
  const LogReport report = triaged(
      actions_step("./check", "a.c:1:1: error: expected by the test\n", 0) + "Post job cleanup.\n");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

TEST(Outcome, IsUnknownWithoutEvidence) {
  const LogReport report = triaged("error: one pot chipped\n" + progress_lines(20));
  EXPECT_EQ(report.outcome, Outcome::unknown);
  EXPECT_FALSE(report.cause);
}

TEST(Outcome, ALogThatEndsInAnErrorFailed) {
  EXPECT_EQ(triaged(progress_lines(20) + "kiln: error: the door is open\n").outcome,
            Outcome::failed);
}

TEST(Outcome, AnErrorAtShutdownDoesNotFailTestsThatPassed) {
  EXPECT_EQ(triaged("===== 3 passed in 0.1s =====\nERROR: socket closed\n").outcome,
            Outcome::passed);
}

TEST(Outcome, TheCiSystemHasTheLastWord) {
  EXPECT_FALSE(triaged("a.c:1:1: error: no kiln\n", {.outcome = Outcome::passed}).cause);
}

TEST(Limits, FailuresPastTheLimitAreCounted) {
  const LogReport report =
      triaged("FAILED t.py::a - x\nFAILED t.py::b - x\nFAILED t.py::c - x\n", {.max_failures = 2});
  EXPECT_EQ(report.failures.size(), 2);
  EXPECT_EQ(report.unshown, 1);
  EXPECT_TRUE(report.partial());
}

}  // namespace
}  // namespace faultline
