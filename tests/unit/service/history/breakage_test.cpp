#include <fmt/core.h>

#include <map>

#include "tests/support/verdicts.h"
#include "tests/unit/service/history/default_pytest.h"

namespace faultline {
namespace {

class Breakages : public Verdicts {
 protected:
  /// Runs a job at commits 1, 2 and so on, one for each character of `results`: '.' passes, 'a' and
  /// 'b' fail that test with one error and '2' both, 'x' fails test_a with another, 'o' is an
  /// outage, 's' skips a test, 'f' passes a suite of one test fewer and 'F' fails test_a in it, and
  /// ' ' is no run.
  void run_job(std::string_view results, const std::string& fields = "job=unit") {
    const std::string a(stuck);
    const std::string b = replace_all(stuck, "test_a", "test_b");
    const std::map<char, std::string> logs{{'.', default_pytest_log(5)},
                                           {'a', default_pytest_log(5, {a})},
                                           {'b', default_pytest_log(5, {b})},
                                           {'2', default_pytest_log(5, {a, b})},
                                           {'x', default_pytest_log(5, {std::string(cracked)})},
                                           {'s', default_pytest_log(5, {}, /*skipped=*/1)},
                                           {'f', default_pytest_log(4)},
                                           {'F', default_pytest_log(4, {a})},
                                           {'o', std::string(no_network)}};
    int commit = 0;
    for (const char result : results) {
      ++commit;
      if (result != ' ') trunk(commit, logs.at(result), fields);
    }
  }

  Answer history() {
    return get("/clusters/" + get("/similar?q=the+door+is+stuck")["/items/0/id"] + "/history");
  }

  std::string range() {
    const Answer answer = history();
    return fmt::format("good {}, bad {}, since {}", answer["/last_good"], answer["/first_bad"],
                       answer["/failing_since"]);
  }
};

struct BreakageCase {
  /// One job's results in each.
  std::vector<std::string_view> jobs;
  std::string_view range;
};

class FirstBadCommit : public Breakages, public testing::WithParamInterface<BreakageCase> {};

TEST_P(FirstBadCommit, CoversEveryJobAndTest) {
  char name = 'a';
  for (const std::string_view job : GetParam().jobs) run_job(job, fmt::format("job={}", name++));
  EXPECT_EQ(range(), GetParam().range) << joined(GetParam().jobs, "|");
}

INSTANTIATE_TEST_SUITE_P(
    Timelines, FirstBadCommit,
    testing::Values(BreakageCase{{"..aaaaaa", ".....aaa"}, "good c2, bad c3, since c3"},
                    BreakageCase{{"..bbb222"}, "good c2, bad c3, since c3"},
                    BreakageCase{{"..aaabbb"}, "good c2, bad c3, since c3"},
                    BreakageCase{{"..aaaaa", ".     a"}, "good c2, bad c3, since c3"},
                    BreakageCase{{".......", ".     a"}, "good c1, bad c7, since c7"},
                    BreakageCase{{".......", ". a   a"}, "good c1, bad c3, since c3"},
                    BreakageCase{{".aa...aa", "  a   a"}, "good c6, bad c7, since c7"},
                    BreakageCase{{"......aa", ".a"}, "good c6, bad c7, since c7"},
                    BreakageCase{{"..aaooa", ".....aa"}, "good c2, bad c3, since c3"},
                    BreakageCase{{".oaa"}, "good c1, bad c3, since c3"},
                    BreakageCase{{".xaa.."}, "good c1, bad c3, since c3"},
                    BreakageCase{{".axxaa"}, "good null, bad c5, since c5"},
                    BreakageCase{{".aassa"}, "good c1, bad c2, since c2"},
                    BreakageCase{{".affa"}, "good c1, bad c2, since c2"},
                    BreakageCase{{".affF"}, "good c4, bad c5, since c5"},
                    BreakageCase{{".ssa"}, "good c1, bad c4, since c4"},
                    BreakageCase{{"fffa"}, "good c3, bad c4, since c4"},
                    BreakageCase{{".afffffffffa"}, "good c11, bad c12, since c12"},
                    BreakageCase{{"aaa"}, "good null, bad null, since c1"},
                    BreakageCase{{"..aaaaa", "a     a"}, "good null, bad null, since c1"},
                    BreakageCase{{".....aa", "  aaaaa"}, "good null, bad null, since c3"}));

TEST_F(Breakages, RunningAnOldCommitAgainChangesNothing) {
  run_job(".aa...aa");
  post_log(default_pytest_log(5, {std::string(stuck)}),
           "job=unit&branch=main&commit=c3&attempt=2&started_at=2025-03-20");
  EXPECT_EQ(range(), "good c6, bad c7, since c7");
  EXPECT_EQ(history()["/still_failing"], "true");
}

TEST_F(Breakages, CommitsThatTheJobMissedAreCounted) {
  run_job("........");
  run_job(".     a.", "job=nightly");
  EXPECT_EQ(history()["/commits_between"], "5");
  EXPECT_EQ(history()["/still_failing"], "false");
}

TEST_F(Breakages, AnotherShardsPassIsNoResult) {
  run_job(". aa a ", "job=unit+shard+1");
  run_job(".......", "job=unit+shard+2");
  EXPECT_EQ(range(), "good c1, bad c3, since c3");
  EXPECT_EQ(history()["/still_failing"], "true");
}

TEST_F(Breakages, AnOldCommitThatFailsAgainHasNotComeBack) {
  run_job(".a.");
  call("POST", "/clusters/" + history()["/id"] + "/decisions?action=resolve");
  const std::string log = default_pytest_log(5, {std::string(stuck)});
  const std::string later =
      "job=unit&branch=main&attempt=2&started_at=" + format_time(now() + std::chrono::minutes(1));
  post_log(log, later + "&commit=c2");
  EXPECT_EQ(history()["/came_back"], "false");
  post_log(log, later + "&commit=c4");
  EXPECT_EQ(history()["/came_back"], "true");
}

TEST_F(Breakages, AJobWithOtherTestsShowsNoTrait) {
  run_job(".aa", "job=unit&platform=linux");
  for (int commit = 1; commit <= 3; ++commit) {
    trunk(commit, default_pytest_log(20), "job=docs&platform=macos");
  }
  EXPECT_EQ(history()["/shared"], "[]");
}

TEST_F(Breakages, AFlakeIsNone) {
  run_job("..a..");
  run_job("  .", "job=unit&attempt=2");
  EXPECT_EQ(range(), "good null, bad null, since null");
}

TEST_F(Breakages, PruningMakesTheStartUnknownEvenIfAnOldGoodCommitRanAgain) {
  run_job("..aa");
  const auto post_today = [&](const std::string& commit, const std::vector<std::string>& failed) {
    post_log(default_pytest_log(5, failed), "job=unit&branch=main&attempt=2&commit=" + commit);
  };
  post_today("c5", {std::string(stuck)});
  post_today("c1", {});
  EXPECT_EQ(range(), "good c2, bad c3, since c3");
  call("POST", "/prune?keep_days=1");
  EXPECT_EQ(range(), "good null, bad null, since c5");
  EXPECT_EQ(history()["/first_seen"], "2025-03-03T00:00:00Z");
}

TEST_F(Breakages, ProblemsAreJoinedAtTheSameCommitAsTheHistoryShows) {
  const auto other_job = [&](int commit, bool fails) {
    std::vector<std::string> failed;
    if (fails) failed.emplace_back("test_glaze - KeyError: 'cone'");
    trunk(commit, default_pytest_log(5, failed), "job=glazing");
  };
  run_job(".aa.aaaa");
  run_job("......aa", "job=integration");
  for (int commit = 1; commit <= 8; ++commit) other_job(commit, commit >= 5);
  recluster();
  EXPECT_EQ(history()["/first_bad"], "c5");
  EXPECT_THAT(get("/overview").each("/reasons", "/problems"),
              ElementsAre(R"(["began to fail on trunk at c5"])"));
}

TEST_F(Breakages, ManyFailuresInOneRunShareItsPlatform) {
  std::vector<std::string> failed;
  failed.reserve(20);
  for (std::size_t i = 0; i < 20; ++i) {
    failed.push_back(concat({"test_", word_for(i), " - OSError: the door is stuck"}));
  }
  for (int commit = 1; commit <= 2; ++commit) {
    trunk(commit, "All checks passed!\n", "job=lint&platform=windows&outcome=passed");
    trunk(commit, default_pytest_log(30), "job=unit&platform=linux");
  }
  trunk(1, default_pytest_log(30), "job=unit&platform=windows");
  trunk(2, default_pytest_log(30, failed), "job=unit&platform=windows");
  EXPECT_EQ(history()["/shared"],
            R"([{"kind":"platform","value":"windows","failures_with":20,"failures":20,)"
            R"("passes_with":0,"passes":20}])");
}

TEST_F(Breakages, OnlyWhatTellsVariantsApartIsAParameter) {
  const std::string error = " - OSError: the door is stuck";
  trunk(1, pytest_log({"test_pdf" + error, "test_zip" + error, "test_sum[1]", "test_sum[2]"}));
  EXPECT_EQ(history()["/shared"], "[]");
  call("DELETE", "/runs/1");
  trunk(2, pytest_log({"test_add_cuda" + error, "test_mul_cuda" + error, "test_add_cpu"}));
  EXPECT_THAT(history().each("/value", "/shared"), ElementsAre("cuda"));
}

}  // namespace
}  // namespace faultline
