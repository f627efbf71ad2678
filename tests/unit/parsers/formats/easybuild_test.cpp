#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(EasyBuild, Version4BlamesTheErrorInsideTheCommandOnce) {
  const LogReport report = triaged(R"(
== 2025-03-01 10:00:00,001 easyblock.py:310 INFO Init completed for application name Kiln version 2.1
== 2025-03-01 10:00:01,001 easyblock.py:3900 INFO Starting configure step
== 2025-03-01 10:00:02,001 run.py:700 INFO cmd "./configure" exited with exit code 0 and output:
checking for glaze... no
rm: cannot remove 'core': No such file or directory
== 2025-03-01 10:00:03,001 easyblock.py:3900 INFO Starting build step
== 2025-03-01 10:00:04,001 build_log.py:171 ERROR EasyBuild crashed with an error (at easybuild/base/exceptions.py:126 in __init__): cmd " make -j 4 " exited with exit code 2 and output:
gcc -c kiln.c
kiln.c:2:10: fatal error: glaze.h: No such file or directory
make: *** [Makefile:3: kiln.o] Error 1
 (at easybuild/tools/run.py:682 in parse_cmd_output)
== 2025-03-01 10:00:05,001 easyblock.py:4300 WARNING build failed (first 300 chars): cmd " make -j 4 " exited with exit code 2 and output:
kiln.c:2:10: fatal error: gla
== 2025-03-01 10:00:06,001 easyblock.py:328 INFO Closing log for application name Kiln version 2.1
)");
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(" | kiln.c:2:10: fatal error: glaze.h: No such file or directory | kiln.c:2"));
  EXPECT_EQ(cause_of(report).step, "build");
  EXPECT_EQ(report.build, (Build{"Kiln", "2.1", "make -j 4"}));
}

TEST(EasyBuild, Version5NestsPytestInsideActions) {
  const LogReport report = triaged(actions_step("eb Kiln.eb", R"(
== 2025-03-01 10:00:01,001 easyblock.py:4400 INFO Starting test step
== 2025-03-01 10:00:02,001 run.py:600 INFO Output of 'pytest ...' shell command (stdout + stderr):
======== short test summary info ========
FAILED t.py::test_heat - KeyError: 'cone'
=========== 1 failed in 0.10s ===========
== 2025-03-01 10:00:03,001 build_log.py:226 ERROR EasyBuild encountered an error (at easybuild/base/exceptions.py:126 in __init__): shell command 'pytest ...' failed with exit code 1 in test step for Kiln.eb
)",
                                                1));
  EXPECT_THAT(report.formats, ElementsAre("github-actions", "easybuild", "pytest"));
  EXPECT_THAT(failures_of(report), ElementsAre("t.py::test_heat | KeyError: 'cone' | "));
  EXPECT_EQ(cause_of(report).step, "test");
}

TEST(EasyBuild, ItsOwnErrorIsTheCauseWhenNoCommandFailed) {
  const LogReport report = triaged(R"(
== building and installing Kiln/2.1...
== sanity checking...
== FAILED: Installation ended unsuccessfully: Sanity check failed: no file found at 'bin/kiln' (took 2 secs)
)");
  EXPECT_EQ(cause_of(report).message.text, "Sanity check failed: no file found at 'bin/kiln'");
  EXPECT_EQ(cause_of(report).step, "sanitycheck");
}

TEST(EasyBuild, AnErrorThatItGetsOverFailsNothing) {
  EXPECT_EQ(triaged(R"(
== building and installing Kiln/2.1...
== 2025-03-01 10:00:02,001 build_log.py:171 ERROR EasyBuild crashed with an error (at a.py:1 in f): no mirror
== installing...
== COMPLETED: Installation ended successfully (took 2 secs)
)")
                .outcome,
            Outcome::passed);
}

TEST(EasyBuild, EachExtensionThatFailsItsCheckIsAFailure) {
  const LogReport report = triaged(R"(
== building and installing Pottery/1.0...
== sanity checking...
== FAILED: Installation ended unsuccessfully: Sanity check failed: extensions sanity check failed for 2 extensions: clay, glaze
failing sanity check for 'clay' extension: command "python -c "import clay"" failed; output:
ModuleNotFoundError: No module named 'water'

failing sanity check for 'glaze' extension: command "python -c "import glaze"" failed; output:
ImportError: libfrit.so: cannot open shared object file
 (took 2 secs)
)");
  EXPECT_THAT(failures_of(report), AllOf(Contains(HasSubstr("No module named 'water'")),
                                         Contains(HasSubstr("libfrit.so"))));
}

TEST(EasyBuild, AnExcerptMayStartAfterItsStepDid) {
  const LogReport report = triaged(R"(
kiln.c:3:1: error: unknown type name 'cone'
== 2025-01-01 10:00:00,000 easyblock.py:1 WARNING build failed (first 300 chars): shell command 'make ...' failed with exit code 2 in build step for Pottery-1.0.eb
== 2025-01-01 10:00:00,001 easyblock.py:2 INFO Closing log for application name Pottery version 1.0
)");
  EXPECT_EQ(cause_of(report).line, 1);
  EXPECT_EQ(cause_of(report).step, "build");
}

TEST(EasyBuild, ACrashBelongsToTheStepThatWasRunning) {
  const LogReport report = triaged(R"(
== building and installing Pottery/1.0...
== configuring...
== building...
EasyBuild crashed! Please consider reporting a bug, this should not happen...

Traceback (most recent call last):
  File "/opt/easybuild/easyblocks/pottery.py", line 40, in build_step
    self.cfg['glaze']
KeyError: 'glaze'
)");
  EXPECT_EQ(cause_of(report).message.headline(), "KeyError: 'glaze'");
  EXPECT_EQ(cause_of(report).step, "build");
}

TEST(EasyBuild, ALogThatEndsInAStepIsPartialAndBlamesThatStep) {
  const LogReport report = triaged(R"(
== building and installing Pottery/1.0...
== configuring...
== building...
)",
                                   {.outcome = Outcome::failed});
  EXPECT_EQ(cause_of(report).step, "build");
  EXPECT_TRUE(report.partial());
}

TEST(EasyBuild, ATestReportGivesEachEasyconfigsResult) {
  const std::string passed =
      "#### Overview of tested easyconfigs (in order)\n * **SUCCESS** _Clay-2.1.eb_ \n";
  EXPECT_EQ(triaged(passed).outcome, Outcome::passed);
  const LogReport report = triaged(passed + " * **FAIL (build issue)** _Pottery-1.0.eb_ \n");
  EXPECT_EQ(cause_of(report).scope, "Pottery-1.0.eb");
}

}  // namespace
}  // namespace faultline
