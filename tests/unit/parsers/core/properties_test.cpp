#include <set>

#include "tests/support/logs.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

/// Lines that change some parser's state, so that a shuffle of them reaches odd corners.
std::vector<std::string> telling_lines() {
  return {
      "========== test session starts ==========",
      "================ FAILURES ===============",
      "________________ test_a _________________",
      "------- Captured stdout call -------",
      "======== short test summary info ========",
      "===== 1 failed, 2 passed in 0.1s =====",
      "t.py::test_a FAILED [ 50%]",
      "t.py::test_b[x y] ",
      "FAILED t.py::test_a - KeyError: 'é...",
      "[gw0] [ 10%] RERUN t.py::test_a",
      "E   assert 1 == 2",
      "t.py:3: AssertionError",
      "[==========] Running 2 tests from 1 test suite.",
      "[ RUN      ] A.B",
      "a.cc:3: Failure",
      "[  FAILED  ] A.B (1 ms)",
      "[       OK ] A.B (0 ms)",
      "[  FAILED  ] 1 test, listed below:",
      "Test project /build",
      "1: Test command: /build/a",
      "1: [ RUN      ] C.D",
      "1/1 Test #1: a ......***Timeout   1.00 sec",
      "0% tests passed, 1 tests failed out of 1",
      "The following tests FAILED:",
      "\t  1 - a (Failed)",
      "##[group]Run make",
      "make",
      "##[endgroup]",
      "##[error]Process completed with exit code 139.",
      "##[error]oops",
      "Post job cleanup.",
      "== 2025-01-01 10:00:00,000 easyblock.py:1 INFO Starting build step",
      "== 2025-01-01 10:00:00,000 build_log.py:1 ERROR EasyBuild crashed with an error (at a.py:1 in f): cmd \"make\" exited with exit code 2 and output:",
      "== FAILED: Installation ended unsuccessfully (build directory",
      "Traceback (most recent call last):",
      "  File \"a.py\", line 3, in f",
      "ValueError:",
      "Fatal Python error: Aborted",
      "==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1",
      "    #0 0x1 in f a.cc:3",
      "<testsuite><testcase name=\"a\">",
      "<failure message=\"m\">",
      "</failure></testcase>",
      "</testsuite>",
      std::string(70, '='),
      std::string(70, '-'),
      std::string(79, '-'),
      std::string(80, '='),
      "FAIL: test_a (m.C)",
      "Ran 1 test in 0.1s",
      "FAILED (failures=1)",
      "=== RUN   TestA",
      "--- FAIL: TestA (0.00s)",
      "FAIL\tkiln\t0.1s",
      "running 1 test",
      "---- a stdout ----",
      "FAIL a.test.js",
      "  ● a › b",
      "  ✓ c",
      "#5 0.1 error: no",
      "#5 ERROR: exit code: 1",
      "==================== Test output for //a:b:",
      "//a:b   FAILED in 0.1s",
      "a.cpp:3: FAILED:",
      "A > b() FAILED",
      "[ERROR] a.B.c  Time elapsed: 0.1 s  <<< FAILURE!",
      "CMake Error at a:1 (b):",
      "a.c:1:1: error: bad",
      "py312: commands[0]> pytest",
      "py312: exit 1 (0.10 seconds) /work> pytest pid=7",
      "  lint: FAIL code 1 (0.1 seconds)",
      "Attempt 1 failed. Retrying...",
      "[0/2] Running tests...",
      "[1/2] A.B (1 ms)",
      "[1/2] A.B returned with exit code 1 (1 ms)",
      "FAILED TESTS (1/2):",
      "!!!!! stopping after 1 failures !!!!!",
      "== building and installing A/1...",
      "== testing...",
      " * **FAIL** _a.eb_",
      "mac\tTest\t2025-03-01T10:00:00.1234567Z error: no",
      "+ true",
      "$ make",
      "Running with gitlab-runner 17",
      "\x1b[3",
      "  indented",
      ""};
}

std::string any_log() {
  const auto lines =
      *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(telling_lines()));
  std::string log = "start\n";
  for (const std::string& line : lines) log += line + "\n";
  return log;
}

TEST(ParserProperties, ChunkingMakesNoDifference) {
  EXPECT_TRUE(holds([] {
    // Past the first 4 KB, which are read as one piece.
    const std::string log = progress_lines(250) + any_log();
    RC_ASSERT(triaged_in_chunks(log, *rc::gen::inRange(1, 200)) ==
              triaged_in_chunks(log, log.size()));
  }));
}

TEST(ParserProperties, ALogCutAnywhereGivesASoundReport) {
  EXPECT_TRUE(holds([] {
    std::string log = any_log();
    log.resize(*rc::gen::inRange<std::size_t>(1, log.size() + 1));
    const LogReport report = triaged_in_chunks(log, log.size());
    RC_ASSERT(report.outcome == Outcome::failed || !report.cause);
    std::set<std::pair<std::string, std::string>> tests;
    for (const Failure& failure : report.failures) {
      RC_ASSERT(failure.line >= 1U && failure.line <= report.lines);
      RC_ASSERT(failure.test.empty() || tests.emplace(failure.test, failure.scope).second);
    }
  }));
}

}  // namespace
}  // namespace faultline
