// What the gate makes of a log's account: scopes, tests that did not run, and outages.

#include "base/text.h"
#include "tests/support/verdicts.h"

namespace faultline {
namespace {

class GateRules : public Verdicts {
 protected:
  Answer check(std::string_view log) {
    return get("/check?run=" + pull(++last_pull_, log, "base=c1"));
  }

  static std::string environment(std::string_view name, std::string_view result) {
    const std::string exit = concat({name, ": exit 1 (0.31 seconds) /work> pytest pid=77\n"});
    return concat({name, ": commands[0]> pytest\n", log_of(result), result == stuck ? exit : ""});
  }

  static constexpr std::string_view stopped_early = R"(===== test session starts =====
collected 475 items

tests/test_shop.py ................F
=== short test summary info ===
FAILED tests/test_shop.py::test_a - OSError: the door is stuck
!! stopping after 1 failures !!
= 1 failed, 16 passed in 0.1s =
)";

 private:
  int last_pull_ = 0;
};

TEST_F(GateRules, TrunksFailureInOneEnvironmentExcusesNoOther) {
  const std::string broken = environment("old", stuck) + environment("new", "test_a");
  trunk(1, broken);
  EXPECT_EQ(check(broken)["/result"], "passed");
  EXPECT_EQ(check(environment("old", stuck) + environment("new", stuck))["/result"], "failed");
  EXPECT_EQ(check(environment("old", "test_a") + environment("new", stuck))["/result"], "failed");
}

TEST_F(GateRules, ADoubtThatQuotesASentenceEndsWithOneFullStop) {
  const std::string known = "a.c:1:1: error: no kiln\n";
  const std::string ending = "ERROR: Job failed: exit code 1\n";
  trunk(1, known + ending);
  EXPECT_THAT(check(known + "Error: the door is open.\n" + ending)["/doubts/0"],
              testing::EndsWith("the door is open."));
}

TEST_F(GateRules, RenamingAStepKeepsTrunksFailureExcused) {
  trunk(1, actions_step("pytest", log_of(stuck), 1));
  EXPECT_EQ(check(actions_step("pytest --strict", log_of(stuck), 1))["/result"], "passed");
}

TEST_F(GateRules, ARunnersOwnCountsAreNoNewError) {
  trunk(1, log_of(stuck));
  EXPECT_EQ(check(replace_all(log_of(stuck), "1 failed", "1 failed, 2 skipped"))["/result"],
            "passed");
}

TEST_F(GateRules, TestsThatDidNotRunBlockUnlessASettingExcusesThem) {
  constexpr std::string_view sentence =
      "stopped at a failure that trunk has too; 458 of 475 tests did not run";
  trunk(1, stopped_early);
  const Answer blocked = check(stopped_early);
  EXPECT_EQ(blocked["/result"], "failed");
  EXPECT_THAT(blocked["/doubts/0"], HasSubstr(sentence));

  restart("[verdicts]\nexcuse_not_run = true");
  const Answer excused = check(stopped_early);
  EXPECT_EQ(excused["/result"], "passed");
  EXPECT_THAT(excused["/notes/0"], HasSubstr(sentence));
}

TEST_F(GateRules, NoSettingExcusesALogThatIsCutOff) {
  restart("[verdicts]\nexcuse_not_run = true");
  trunk(1, log_of(stuck));
  EXPECT_EQ(check(log_of(stuck) +
                  "==== test session starts ====\ncollected 9 items\n\nu.py ..")["/result"],
            "failed");
}

TEST_F(GateRules, AProgramThatNeverStartedIsMissedByTheCountOfTests) {
  const std::string second_program = pytest_log({"test_b", "test_c", "test_d"});
  post_log(log_of("test_a") + second_program,
           "job=unit&branch=main&commit=c0&started_at=2025-02-28");
  trunk(1, log_of(stuck));
  const Answer answer = check(log_of(stuck));
  EXPECT_EQ(answer["/result"], "failed");
  EXPECT_THAT(answer["/doubts/0"],
              HasSubstr("it ran 1 test, and the job's last whole run, run 1, ran 4"));
}

TEST_F(GateRules, AnOutageIsExcusedAloudUnlessASettingMakesItBlock) {
  trunk(1, log_of("test_a"));
  const Answer excused = check(no_network);
  EXPECT_EQ(excused["/result"], "passed");
  EXPECT_THAT(excused["/notes/0"], HasSubstr("nothing was tested"));
  restart("[verdicts]\nexcuse_outages = false");
  EXPECT_EQ(check(no_network)["/result"], "failed");
}

TEST_F(GateRules, AnOutageInALaterStepExcusesNoEarlierOne) {
  trunk(1, log_of("test_a"));
  EXPECT_EQ(check(actions_step("git diff --exit-code", "+cone = 6\n", 1) +
                  actions_step("./upload", no_network, 6))["/result"],
            "failed");
}

TEST_F(GateRules, ATestThatDidNotRunIsNotFixed) {
  post_log(pytest_log({std::string(stuck), "test_z - KeyError: 'glaze'"}));
  post_log(stopped_early);
  const Answer comparison = get("/compare?old=1&new=2");
  EXPECT_THAT(comparison.each("/test", "/fixed"), IsEmpty());
  EXPECT_THAT(comparison.each("/test", "/not_run"), ElementsAre("tests/test_shop.py::test_z"));
}

}  // namespace
}  // namespace faultline
