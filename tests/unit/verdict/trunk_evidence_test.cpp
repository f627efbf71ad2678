// Finding the base, the job and the test on trunk, and what a verdict says of them.

#include "base/text.h"
#include "tests/support/verdicts.h"

namespace faultline {
namespace {

class TrunkEvidence : public Verdicts {
 protected:
  static constexpr std::string_view healthy = "4f2a9c1d07e35b68a1c9d0e2f3a4b5c6d7e8f901";
  static constexpr std::string_view broken = "9b7e03aa51c2d3e4f5a6b7c8d9e0f1a2b3c4d5e6";

  void at(std::string_view commit, int day, std::string_view result) {
    post_log(log_of(result),
             fmt::format("job=unit&branch=main&commit={}&started_at=2025-03-{:02}", commit, day));
  }
  std::string sentence_of(const std::string& run) {
    return get("/runs/" + run)["/failures/0/evidence/sentence"];
  }
  std::string in_job(std::string_view job, std::string_view log) {
    return post_log(log, fmt::format("job={}&pr=1&commit=p1&base=c1", job))["/id"];
  }
};

TEST_F(TrunkEvidence, ABaseIsFoundHoweverItIsTyped) {
  at(healthy, 1, "test_a");
  at(broken, 2, stuck);
  int number = 0;
  for (const std::string base : {"4f2a9c1", "4f2a9c1d07e3", "4F2A9C1D07E3", "4f2a9c1%0A"}) {
    EXPECT_EQ(verdict_of(pull(++number, log_of(stuck), "base=" + base)), "new") << base;
  }
}

TEST_F(TrunkEvidence, AnAmbiguousBaseIsRefusedAndAnUnknownOneIsNamed) {
  at(healthy, 1, "test_a");
  at("4f2a9c1fffffffffffffffffffffffffffffffff", 2, stuck);
  EXPECT_EQ(post_log(log_of(stuck), "job=unit&pr=1&commit=p1&base=4f2a9c1").status, 409);
  EXPECT_EQ(get("/check?commit=4f2a9c1").status, 409);

  const std::string run = pull(2, log_of(stuck), "base=0123abc");
  EXPECT_THAT(get("/check?run=" + run)["/notes/0"], HasSubstr("The base 0123abc is unknown"));
}

TEST_F(TrunkEvidence, CommitsAndClustersAreFoundByAPrefix) {
  at(broken, 1, stuck);
  EXPECT_EQ(get("/check?commit=9B7E03A")["/commit"], broken);
  EXPECT_THAT(get("/runs?commit=9b7e03a").each("/commit"), ElementsAre(broken));
  const std::string cluster = get("/clusters")["/items/0/id"];
  EXPECT_EQ(get("/clusters/" + cluster.substr(0, 6))["/id"], cluster);
}

TEST_F(TrunkEvidence, ABranchOfOriginIsTrunk) {
  post_log(log_of(stuck), "job=unit&branch=origin/main&commit=c1");
  EXPECT_EQ(verdict_of(pull(1, log_of(stuck), "base=c1")), "broken-trunk");
}

TEST_F(TrunkEvidence, ATestMayMoveBetweenJobsThatShareNoTests) {
  trunk(1, pytest_log({std::string(stuck), "test_b"}), "job=test+(3.11,+1)");
  trunk(1, pytest_log({"test_c"}), "job=test+(3.11,+2)");
  EXPECT_EQ(verdict_of(in_job("test+(3.11,+2)", log_of(stuck))), "broken-trunk");
}

TEST_F(TrunkEvidence, JobsThatMayBeAMatrixGiveOnlyAHint) {
  trunk(1, pytest_log({std::string(stuck), "test_b"}), "job=node+(18)");
  trunk(1, pytest_log({"test_b"}), "job=node+(20)");
  const std::string run = in_job("node+(20)", log_of(stuck));
  EXPECT_EQ(verdict_of(run), "new");
  EXPECT_THAT(sentence_of(run), HasSubstr("job_variants"));
}

TEST_F(TrunkEvidence, WhatVariesInATestsNameDoesNotMakeItAnotherTest) {
  const auto failing = [](std::string_view parameter) {
    return pytest_log({concat({"test_a[", parameter, "] - OSError: the door is stuck"})});
  };
  const std::vector<std::pair<std::string, std::string>> spellings{
      {"0x7f3a5c2e10d0", "0x7f99b1204a90"},
      {"/tmp/tmpk3_9xw1q/in", "/tmp/tmpa8c7vv0z/in"},
      {"3f2b8c1e-9d4a-4e6f-8a1b-2c3d4e5f6a7b", "a1b2c3d4-0000-4abc-9def-0123456789ab"}};
  int day = 0;
  for (const auto& [on_trunk, in_change] : spellings) {
    trunk(++day, failing(on_trunk));
    const std::string base = fmt::format("base=c{}", day);
    EXPECT_EQ(verdict_of(pull(day, failing(in_change), base)), "broken-trunk") << in_change;
  }
  trunk(4, failing("0xFF"));
  EXPECT_EQ(verdict_of(pull(4, failing("0xFE"), "base=c4")), "new");
}

TEST_F(TrunkEvidence, AFixOnTrunkAsksForARebase) {
  at(broken, 1, stuck);
  const std::string run = pull(1, log_of(stuck), "base=9b7e03a");
  EXPECT_THAT(sentence_of(run), Not(HasSubstr("rebase")));
  at(healthy, 2, "test_a");
  EXPECT_THAT(sentence_of(run), HasSubstr("fixed on main at 4f2a9c1"));
  at("c3", 3, stuck);
  EXPECT_THAT(sentence_of(run), Not(HasSubstr("rebase"))) << "it is broken again";
}

TEST_F(TrunkEvidence, ATestThatDidNotRunOnTrunkIsNotFixed) {
  trunk(1, log_of(stuck), "job=unit+shard+1+of+2");
  const std::string run = in_job("unit+shard+1+of+2", log_of(stuck));
  trunk(2, log_of("test_b"), "job=unit+shard+2+of+2");
  trunk(3, "tests/test_shop.py::test_a SKIPPED (no clay)\n=== 1 skipped in 0.1s ===\n",
        "job=unit+shard+1+of+2");
  EXPECT_THAT(sentence_of(run), Not(HasSubstr("rebase")));
  trunk(4, log_of("test_a"), "job=unit+shard+2+of+2");
  EXPECT_THAT(sentence_of(run), HasSubstr("fixed on main at c4"));
}

TEST_F(TrunkEvidence, OnePartOfTrunksMatrixDoesNotExcuseAnUnknownPart) {
  trunk(1, log_of(stuck), "job=unit&file=py39.log");
  trunk(1, "=== test session starts ===\n=== 1 passed in 0.1s ===\n", "job=unit&file=py312.log");
  EXPECT_EQ(verdict_of(pull(1, log_of(stuck), "base=c1&file=3.12.log")), "new");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1&file=py39.log")), "broken-trunk");
}

TEST_F(TrunkEvidence, FailuresThatPassedAtTheNextCommitAreShownAndExcuseNothing) {
  for (int day = 1; day <= 5; ++day) trunk(day, log_of(day % 2 == 0 ? stuck : "test_a"));
  const std::string run = pull(1, log_of(stuck), "base=c5");
  EXPECT_EQ(verdict_of(run), "new");
  EXPECT_THAT(sentence_of(run), AllOf(HasSubstr("on trunk lately, in runs 4, 2"),
                                      HasSubstr("passed at the next commit 2 times")));
}

}  // namespace
}  // namespace faultline
