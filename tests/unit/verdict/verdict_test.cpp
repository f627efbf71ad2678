#include "base/text.h"
#include "tests/support/verdicts.h"

namespace faultline {
namespace {

TEST_F(Verdicts, UnknownUntilALateBaseRunCorrectsIt) {
  const std::string run = pull(1, log_of(stuck), "base=c2");
  EXPECT_EQ(verdict_of(run), "unknown");
  trunk(1, log_of("test_a"));
  EXPECT_EQ(verdict_of(run), "new");
  const std::string base = trunk(2, log_of(stuck));
  EXPECT_EQ(verdict_of(run), "broken-trunk");
  EXPECT_EQ(get("/runs/" + run)["/cause/evidence/runs/0"], base);
}

TEST_F(Verdicts, AnotherErrorInABrokenTestIsNew) {
  trunk(1, log_of(stuck));
  EXPECT_EQ(verdict_of(pull(1, log_of(cracked), "base=c1")), "new");
  EXPECT_EQ(verdict_of(pull(2, log_of("test_b - OSError: the door is stuck"), "base=c1")), "new");
}

TEST_F(Verdicts, TheSearchSkipsOnlyCommitsWithNoResult) {
  trunk(1, log_of(stuck));
  trunk(2, no_network);
  trunk(3, "all done\n", "job=unit&outcome=passed");
  trunk(4, log_of(stuck));
  EXPECT_EQ(verdict_of(pull(1, log_of(stuck), "base=c2")), "broken-trunk");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c3")), "new");
}

TEST_F(Verdicts, OnTrunkOnlyTheCommitThatBrokeItIsNew) {
  trunk(1, log_of("test_a"));
  const std::string later = trunk(3, log_of(stuck), "job=unit+shard+2");
  EXPECT_EQ(verdict_of(trunk(2, log_of(stuck), "job=unit+shard+1")), "new");
  EXPECT_EQ(verdict_of(later), "broken-trunk");
}

TEST_F(Verdicts, APullRequestFromMainIsNotTrunk) {
  pull(1, log_of(stuck), "branch=main");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=p1")), "unknown");
}

TEST_F(Verdicts, AnotherPlatformIsAnotherJob) {
  trunk(1, log_of(stuck), "job=unit&platform=mac");
  trunk(1, log_of("test_a"), "job=unit&platform=linux");
  EXPECT_EQ(verdict_of(pull(1, log_of(stuck), "base=c1&platform=linux")), "new");
}

TEST_F(Verdicts, AFlakeExcusesItsOwnErrorTwice) {
  trunk(1, log_of(stuck));
  trunk(1, "all done\n", "job=unit&attempt=2&outcome=passed");
  EXPECT_EQ(verdict_of(pull(1, log_of(cracked), "base=c1")), "new");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1")), "flaky");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1&attempt=2")), "flaky");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1&attempt=3")), "new");
}

TEST_F(Verdicts, AChangeCannotVouchForItsOwnFlake) {
  trunk(1, log_of("test_a"));
  const std::string run = pull(1, log_of(stuck), "base=c1");
  pull(1, log_of("test_a"), "base=c1&attempt=2");
  EXPECT_EQ(verdict_of(run), "new");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1")), "flaky");
}

TEST_F(Verdicts, AnotherShardsPassIsNoFlake) {
  trunk(1, log_of(stuck), "job=unit+shard+1");
  trunk(1, "all done\n", "job=unit+shard+2&outcome=passed&attempt=2");
  trunk(2, log_of("test_a"));
  EXPECT_EQ(verdict_of(pull(1, log_of(stuck), "base=c2")), "new");
}

TEST_F(Verdicts, TrunkJobNamesAndWindowsAreSettings) {
  restart("[verdicts]\ntrunk = ['stable']\nflake_days = 2\njob_variants = [' on \\w+']");
  const std::string fields =
      "job=unit+on+ash&branch=refs/heads/stable&commit=c1&started_at=2025-03-01";
  post_log(log_of(stuck), fields);
  post_log(log_of("test_a"), fields + "&attempt=2");
  const std::string run = pull(1, log_of(stuck), "base=c1");
  EXPECT_EQ(verdict_of(run), "new");
  restart("[verdicts]\ntrunk = ['stable']");
  EXPECT_EQ(verdict_of(run), "flaky");
}

TEST_F(Verdicts, OnlyWhatTheChangeCannotCauseIsInfrastructure) {
  trunk(1, log_of("test_a"));
  EXPECT_EQ(verdict_of(pull(1, no_network, "base=c1")), "infrastructure");
  EXPECT_EQ(verdict_of(
                pull(2, "g++: fatal error: Killed signal terminated program cc1plus\n", "base=c1")),
            "new");
  EXPECT_EQ(
      verdict_of(pull(3, "##[error]The action 'Test' has timed out after 5 minutes.\n", "base=c1")),
      "new");
}

TEST_F(Verdicts, AnExitCodeOrAMissingMessageIsNeverExcused) {
  int number = 0;
  for (const std::string& log :
       {actions_step("make", "", 2), std::string("FAILED t.py::test_a\n"),
        log_of("test_a - CalledProcessError: Command 'fire' returned non-zero exit status 1.")}) {
    trunk(++number, log);
    EXPECT_EQ(verdict_of(pull(number, log, fmt::format("base=c{}", number))), "new") << log;
  }
}

TEST_F(Verdicts, ARunThatPassedToleratesItsFailures) {
  EXPECT_EQ(verdict_of(pull(1, log_of(stuck), "outcome=passed")), "tolerated");
}

TEST_F(Verdicts, AQuarantineCoversItsPlatformAndCluster) {
  const std::string run = pull(1, log_of(stuck), "platform=linux-x86_64");
  const std::string cluster = get("/runs/" + run)["/cause/cluster"];
  EXPECT_EQ(
      call("POST", "/quarantines?test=test_a&platform=Linux&reason=door&cluster=" + cluster).status,
      201);
  EXPECT_EQ(verdict_of(run), "quarantined");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "platform=mac")), "unknown");
  EXPECT_EQ(verdict_of(pull(3, log_of(cracked), "platform=linux")), "unknown");
  EXPECT_EQ(call("DELETE", "/quarantines/1?by=ash")["/released/by"], "ash");
  EXPECT_EQ(verdict_of(run), "unknown");
}

TEST_F(Verdicts, ACommitIsCheckedByTheLatestAttemptOfEachJob) {
  trunk(1, log_of(stuck));
  pull(1, log_of(cracked), "base=c1");
  EXPECT_EQ(get("/check?commit=p1")["/result"], "failed");
  pull(1, log_of(stuck), "base=c1&attempt=2");
  EXPECT_EQ(get("/check?pr=1")["/result"], "passed");
  post_log("Dear diary\n", "job=docs&commit=p1");
  EXPECT_EQ(get("/check?commit=p1")["/result"], "unknown");
  EXPECT_EQ(get("/check?commit=p2").status, 404);
}

TEST_F(Verdicts, ALogThatMayHideAFailureDoesNotPass) {
  trunk(1, log_of(stuck));
  const Answer partial =
      get("/check?run=" + pull(1, replace_all(log_of(stuck), "1 failed", "9 failed"), "base=c1"));
  EXPECT_EQ(partial["/groups/0/verdict"], "broken-trunk");
  EXPECT_EQ(partial["/result"], "failed");
  EXPECT_THAT(get("/check?run=" + pull(2, "...\n", "outcome=failed"))["/groups/0/title"],
              HasSubstr("the log does not say why"));
}

TEST_F(Verdicts, ExcusedTestsDoNotHideAnErrorBesideThem) {
  trunk(1, log_of(stuck));
  const Answer check =
      get("/check?run=" +
          pull(1, log_of(stuck) + "kiln.py:3: error: Name 'heat' is not defined\n", "base=c1"));
  EXPECT_EQ(check["/result"], "failed");
  EXPECT_THAT(check["/groups/0/title"], HasSubstr("Name 'heat' is not defined"));
}

TEST_F(Verdicts, MarkdownPutsNewFirstFitsACommentAndKeepsLogTextText) {
  trunk(1, log_of(stuck));
  std::vector<std::string> results{std::string(stuck), "test_b - OSError: `x` </details> @team"};
  const std::string brief =
      get("/check?run=" + pull(1, pytest_log(results), "base=c1"))["/markdown"];
  EXPECT_THAT(brief, HasSubstr("`` OSError: `x` </details> @team ``"));
  EXPECT_LT(brief.find("**new**"), brief.find("<details>"));
  EXPECT_LT(brief.find("<details>"), brief.find("**broken-trunk**"));

  for (std::size_t i = 0; i < 800; ++i) {
    results.push_back(fmt::format("{0} - KeyError: '{0}'", word_for(i)));
  }
  const std::string full =
      get("/check?run=" + pull(2, pytest_log(results), "base=c1"))["/markdown"];
  EXPECT_LE(full.size(), 65'536);
  EXPECT_THAT(full, HasSubstr("more did not fit"));
}

TEST_F(Verdicts, TwoRunsAreCompared) {
  post_log(pytest_log({"a - KeyError: 'ash'", "b - KeyError: 'elm'", "c - KeyError: 'oak'"}));
  post_log(pytest_log({"a - KeyError: 'ash'", "b", "c - KeyError: 'yew'"}));
  post_log(no_network);
  const Answer upgraded = get("/compare?old=1&new=2");
  EXPECT_THAT(upgraded.each("/message", "/new"), ElementsAre("KeyError: 'yew'"));
  EXPECT_THAT(upgraded.each("/message", "/fixed"), ElementsAre("KeyError: 'elm'"));
  EXPECT_THAT(upgraded.each("/message", "/unchanged"), ElementsAre("KeyError: 'ash'"));
  EXPECT_EQ(get("/compare?old=1&new=3").each("/test", "/not_run").size(), 3);
}

}  // namespace
}  // namespace faultline
