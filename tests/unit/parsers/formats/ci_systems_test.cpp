#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(GithubActions, EachDiagnosticIsAFailure) {
  const LogReport report = triaged(actions_step("mypy .", R"(
##[error]kiln.py:3: error: Name "heat" is not defined  [name-defined]
kiln.py:9: note: See the manual
glaze.py:7: error: Missing return statement  [return]
Found 2 errors in 2 files (checked 5 source files)
)",
                                                1));
  ASSERT_EQ(report.failures.size(), 2);
  EXPECT_EQ(report.failures[1].message.location, "glaze.py:7");
  EXPECT_EQ(cause_of(report).message.location, "kiln.py:3");
  EXPECT_EQ(cause_of(report).kind, Kind::lint);
}

TEST(GithubActions, AnActionFailsByItsLastAnnotation) {
  const LogReport report = triaged(R"(
##[group]Run example/upload@v2
with:
  path: dist
##[endgroup]
##[error]Nothing matches the path dist
Post job cleanup.
)");
  EXPECT_EQ(cause_of(report).message.text, "Nothing matches the path dist");
  EXPECT_EQ(cause_of(report).step, "Run example/upload@v2");
}

TEST(GithubActions, KnowsTimeoutsAndLostRunners) {
  const auto kind_after = [](std::string_view annotation) {
    return cause_of(triaged(concat(
                        {actions_step("make", "working\n", 0), "##[error]", annotation, "\n"})))
        .kind;
  };
  EXPECT_EQ(kind_after("The action 'Test' has timed out after 5 minutes."), Kind::timeout);
  EXPECT_EQ(kind_after("The runner has received a shutdown signal."), Kind::infrastructure);
}

TEST(GithubActions, MayBeCopiedFromTheBrowser) {
  const LogReport report = triaged(
      "Run ./weigh\nthree pots are too heavy\nError: Process completed with exit code 1.\n");
  EXPECT_EQ(cause_of(report).message.text, "three pots are too heavy");
}

TEST(Azure, NamesTheTaskThatFailed) {
  const LogReport report = triaged(R"(
##[section]Starting: Fetch
error: the cache is cold
##[section]Starting: Fire
error: the door is open
##[error]Bash exited with code '1'.
##[section]Starting: Finalize Job
)");
  EXPECT_EQ(cause_of(report).message.text, "error: the door is open");
  EXPECT_EQ(cause_of(report).step, "Fire");
}

TEST(Gitlab, BlamesTheScriptAndNotItsCleanUp) {
  const LogReport report = triaged(R"(
Running with gitlab-runner 17.0.0
$ ./fire
the door is open
section_end:1700000000:step_script
Uploading artifacts for failed job
ERROR: No files to upload
ERROR: Job failed: exit code 1
)");
  EXPECT_EQ(cause_of(report).message.text, "the door is open");
  EXPECT_EQ(cause_of(report).step, "./fire");
}

TEST(Travis, BlamesTheCommandThatFailedAlthoughOthersFollow) {
  const LogReport report = triaged(R"(
travis_fold:start:install
$ ./fire
error: the door is open
The command "./fire" exited with 2.
$ ./sweep
error: nothing to sweep
The command "./sweep" exited with 0.
Done. Your build exited with 1.
)");
  EXPECT_EQ(cause_of(report).message.text, "error: the door is open");
}

TEST(Jenkins, BlamesTheStageAndNotItsPostActions) {
  const LogReport report = triaged(R"(
[Pipeline] { (Fire)
[Pipeline] sh
error: the door is open
[Pipeline] { (Declarative: Post Actions)
[Pipeline] sh
error: cannot send mail
ERROR: script returned exit code 2
Finished: FAILURE
)");
  EXPECT_EQ(cause_of(report).message.text, "error: the door is open");
  EXPECT_EQ(cause_of(report).step, "Fire");
}

TEST(Docker, BlamesTheStageThatFailedAmongThoseInterleaved) {
  EXPECT_THAT(failures_of(triaged(R"(
#7 0.412 E: Unable to locate package libglaze
#8 0.500 probe.c:1:1: error: expected by the probe
#8 DONE 0.9s
#7 ERROR: process "/bin/sh -c apt-get install libglaze" did not complete successfully: exit code: 100
------
0.412 E: Unable to locate package libglaze
------
)")),
              ElementsAre(" | E: Unable to locate package libglaze | "));
}

}  // namespace
}  // namespace faultline
