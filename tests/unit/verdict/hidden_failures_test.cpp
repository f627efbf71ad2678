// Regressions that a log shows only beside, or inside, a failure that is excused.

#include "base/text.h"
#include "tests/support/verdicts.h"

namespace faultline {
namespace {

class HiddenFailures : public Verdicts {
 protected:
  std::string result_of(std::string_view log) {
    return get("/check?run=" + pull(++last_pull_, log, "base=c1"))["/result"];
  }

  /// With `known` on trunk, the gate passes it and blocks each of the others.
  void expect_only_known_to_pass(const std::string& known, const std::vector<std::string>& others) {
    trunk(1, known);
    EXPECT_EQ(result_of(known), "passed");
    for (const std::string& other : others) EXPECT_EQ(result_of(other), "failed") << other;
  }

  static constexpr std::string_view too_hot = "kiln.cc:7: Failure\nValue of: is_cool\n";
  static constexpr std::string_view too_wet = "kiln.cc:9: Failure\nValue of: is_dry\n";

  static std::string gtest_program(std::string_view assertions) {
    return concat({"[==========] Running 1 test from 1 test suite.\n[ RUN      ] Kiln.Fires\n",
                   assertions, R"([  FAILED  ] Kiln.Fires (0 ms)
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Kiln.Fires

 1 FAILED TEST
)"});
  }

  static std::string ctest_run(std::string_view status, std::string_view output) {
    return concat({"Test project /work\n    Start 1: kiln\n1/1 Test #1: kiln .......", status,
                   "    0.01 sec\n", output, "\n0% tests passed, 1 tests failed out of 1\n"});
  }

 private:
  int last_pull_ = 0;
};

TEST_F(HiddenFailures, AFurtherAssertionOfAGoogleTest) {
  const std::string in_a_loop = concat({too_hot, too_hot, too_hot, too_hot, too_hot});
  expect_only_known_to_pass(gtest_program(too_hot), {gtest_program(concat({too_hot, too_wet})),
                                                     gtest_program(concat({in_a_loop, too_wet}))});
}

TEST_F(HiddenFailures, ABriefGoogleTestProgramThatStopsEarly) {
  const std::string failure = concat({too_hot, "[  FAILED  ] Kiln.Fires (0 ms)\n"});
  const std::string ran = "[==========] 3 tests from 1 test suite ran. (0 ms total)\n";
  const std::string one_skipped = ran + "[  PASSED  ] 1 test.\n[  SKIPPED ] 1 test.\n";
  expect_only_known_to_pass(failure + "kiln.cc:20: Skipped\nIt has no clay\n" + one_skipped,
                            {failure, failure + ran + "[  PASSED  ] 3 tests.\n",
                             failure + "kiln.cc:20: Skipped\n\n" + one_skipped});
}

TEST_F(HiddenFailures, ASignalAfterTheTotals) {
  expect_only_known_to_pass(ctest_run("***Failed", gtest_program(too_hot)),
                            {ctest_run("Subprocess aborted***Exception:", gtest_program(too_hot))});
}

TEST_F(HiddenFailures, ASecondErrorOfAProgramWithNoRunner) {
  const std::string known = "kiln.c:3:5: error: 'glaze' undeclared\n";
  expect_only_known_to_pass(
      ctest_run("***Failed", known),
      {ctest_run("***Failed", known + "kiln.c:8:1: error: expected ';' before '}' token\n")});
}

TEST_F(HiddenFailures, TheOutputOfAProgramInAJunitFile) {
  const auto report = [](std::string_view output) {
    return concat({R"(<testsuite failures="1"><testcase name="kiln" status="fail">)",
                   R"(<failure message=""/><system-out>)", output,
                   "</system-out></testcase></testsuite>\n"});
  };
  const std::string known = gtest_program(too_hot);
  expect_only_known_to_pass(report(known),
                            {report(known + replace_all(known, "Fires", "Cools")),
                             report(known.substr(0, known.find("[==========] 1 test from")))});
}

TEST_F(HiddenFailures, AnotherCommandAfterAnOutage) {
  const std::string outage = concat({no_network, "tar: clay.tar: Cannot open: No such file or ",
                                     "directory\nmake: *** [Makefile:3: clay] Error 2\n"});
  trunk(1, actions_step("make -k", "Done\n", 0));
  EXPECT_EQ(result_of(actions_step("make -k", outage, 2)), "passed");
  for (const std::string_view other : {"./check: line 2: lint: command not found\n",
                                       "./check: line 2:   812 Killed      ./pack\n"}) {
    EXPECT_EQ(result_of(actions_step("make -k", concat({outage, other}), 2)), "failed") << other;
  }
}

TEST_F(HiddenFailures, ASilentCommandThatATracedScriptWentOnTo) {
  const std::string outage = concat({"+ curl -sS example.org\n", no_network, "+ echo no clay\n"});
  trunk(1, actions_step("./ci", "Done\n", 0));
  EXPECT_EQ(result_of(actions_step("./ci", outage + "+ cleanup\n+ exit 1\n", 1)), "passed");
  EXPECT_EQ(result_of(actions_step("./ci", outage + "+ ./lint\n", 1)), "failed");
}

TEST_F(HiddenFailures, AnErrorThatEndsAJenkinsPipelineAfterACaughtOne) {
  const std::string stages = concat({"[Pipeline] { (test)\n[Pipeline] sh\n", log_of(stuck),
                                     "ERROR: script returned exit code 1\n",
                                     "[Pipeline] { (pack)\n[Pipeline] sh\nPacked the files\n",
                                     "[Pipeline] End of Pipeline\n"});
  expect_only_known_to_pass(stages + "Finished: FAILURE\n",
                            {stages + "ERROR: the package is too large\nFinished: FAILURE\n"});
}

TEST_F(HiddenFailures, TheSameFindingInAnotherFileOrOnceMore) {
  const auto finding = [](std::string_view place) {
    return concat({place, ":5: error: 'glaze' undeclared\n"});
  };
  expect_only_known_to_pass(finding("kiln.c:3"),
                            {finding("kiln.c:3") + finding("wheel.c:3"), finding("wheel.c:3"),
                             finding("kiln.c:3") + finding("kiln.c:40")});
  EXPECT_EQ(result_of(finding("/build/kiln.c:9")), "passed");
}

TEST_F(HiddenFailures, AnotherErrorBesideAnOutage) {
  trunk(1, actions_step("./all", "done\n", 0));
  const auto result_with = [&](std::string_view earlier, std::string_view later) {
    return result_of(actions_step("./all", concat({earlier, no_network, later}), 2));
  };
  const std::string traceback =
      "Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n";
  const std::string target = "make: *** [Makefile:22: fetch] Error 6\n";
  EXPECT_EQ(result_with("", traceback + "FileNotFoundError: clay.csv\n"), "passed");
  EXPECT_EQ(result_with("", target), "passed");
  EXPECT_EQ(result_with("", traceback + "LookupError: the shelf is empty\n"), "failed");
  EXPECT_EQ(result_with("", "Error: the shelf has two pots of one name\n"), "failed");
  EXPECT_EQ(result_with("", "Error: the installer has stopped\n"), "passed");
  EXPECT_EQ(result_with("make: *** [Makefile:20: lint] Error 1\n", target), "failed");
}

TEST_F(HiddenFailures, ASecondTapTest) {
  const std::string known = "1..3\nok 1 - throws\nnot ok 2 - fires the kiln\n";
  expect_only_known_to_pass(known + "ok 3 - glazes a pot\n", {known + "not ok 3 - glazes a pot\n"});
}

TEST_F(HiddenFailures, AnEarlierRowOfAGoTest) {
  const auto run = [](std::string_view rows) {
    return concat({"--- FAIL: TestFire (0.00s)\n", rows, "FAIL\nFAIL\texample.org/kiln\t0.01s\n"});
  };
  const std::string known = "    kiln_test.go:9: the door is stuck\n";
  expect_only_known_to_pass(run(known), {run("    kiln_test.go:9: the pot has cracked\n" + known)});
}

TEST_F(HiddenFailures, TestsAfterTheFirstFailureOfAFailFastCommand) {
  const std::string log = actions_step("runner --bail", log_of(stuck), 1);
  trunk(1, log);
  EXPECT_EQ(result_of(log), "failed");
  post_log(actions_step("runner --bail", log_of("test_a"), 0),
           "job=unit&branch=main&commit=c0&started_at=2025-02-01&outcome=passed");
  EXPECT_EQ(result_of(log), "passed") << "it ran as many tests as a run that passed";
}

}  // namespace
}  // namespace faultline
