// Which uploads of one job at one commit are parts of a try, and which try counts.

#include "tests/support/verdicts.h"

namespace faultline {
namespace {

class Tries : public Verdicts {
 protected:
  void SetUp() override { trunk(1, log_of("test_a")); }

  std::string upload(std::string_view log, const std::string& fields) {
    return post_log(log, "job=unit&pr=1&commit=p1&base=c1&" + fields)["/id"];
  }
  Answer check() { return get("/check?pr=1"); }
};

TEST_F(Tries, ARetryThatDiesBeforeTheTestsLeavesTheFailureStanding) {
  const std::string first = upload(log_of(stuck), "attempt=1");
  const std::string second = upload(no_network, "attempt=2");
  EXPECT_EQ(check()["/result"], "failed");
  EXPECT_THAT(check().each("", "/runs"), ElementsAre(first, second));
  EXPECT_THAT(check().each("", "/notes"), Contains(HasSubstr("still counts")));
  EXPECT_EQ(get("/check?run=" + second)["/result"], "failed");

  upload(log_of("test_a"), "attempt=3");
  EXPECT_EQ(check()["/result"], "passed");
}

TEST_F(Tries, ALaterWorkflowRunOutranksAnEarlierOnesSecondAttempt) {
  const std::string runs = "url=https://github.com/octo/shop/actions/runs/";
  upload(log_of(stuck), runs + "101&attempt=1");
  upload(log_of("test_a"), runs + "100&attempt=2");
  EXPECT_EQ(check()["/result"], "failed");
}

TEST_F(Tries, ARetryWithNoAttemptIsKnownByItsLinkOrItsStart) {
  upload(log_of("test_a"), "url=https://gitlab.example.com/shop/-/jobs/12");
  upload(log_of(stuck), "url=https://gitlab.example.com/shop/-/jobs/11");
  EXPECT_EQ(check()["/result"], "passed");

  const std::string other = "job=unit&pr=2&commit=p2&base=c1&started_at=2025-03-10T";
  post_log(log_of(cracked), other + "10:00:00Z");
  post_log(log_of("test_a"), other + "11:00:00Z");
  EXPECT_EQ(get("/check?pr=2")["/result"], "passed");
  post_log(log_of(cracked), other + "12:00:00Z");
  EXPECT_EQ(get("/check?pr=2")["/result"], "failed");
}

TEST_F(Tries, UploadsThatNothingOrdersAllCount) {
  upload(log_of(stuck), "");
  upload(log_of("test_a"), "");
  EXPECT_EQ(check()["/result"], "failed");
}

TEST_F(Tries, OnePartOfAMatrixIsNoRetryOfAnother) {
  const std::string old = upload(log_of(stuck), "file=py39.log");
  upload(log_of("test_a"), "file=py312.log");
  EXPECT_EQ(verdict_of(old), "new");
  EXPECT_EQ(check()["/result"], "failed");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1")), "new") << "it is no flake";

  upload(log_of("test_a"), "file=py312.log&attempt=2");
  EXPECT_EQ(check()["/result"], "failed");
  upload("Python 3.9\n" + log_of("test_a"), "file=py39.log&attempt=2");
  EXPECT_EQ(check()["/result"], "passed");
}

TEST_F(Tries, ARetryThatSkipsTheTestDoesNotPassIt) {
  upload(log_of(stuck), "attempt=1");
  upload("tests/test_shop.py::test_a SKIPPED (no clay)\n=== 1 skipped in 0.1s ===\n", "attempt=2");
  EXPECT_EQ(check()["/result"], "failed");
}

TEST_F(Tries, ARetryThatMayHaveLeftTheTestOutDoesNotPassIt) {
  const std::string start = "=== test session starts ===\n";
  upload(start + "=== short test summary info ===\nFAILED tests/test_shop.py::" +
             std::string(stuck) + "\n=== 1 failed, 39 passed in 1.0s ===\n",
         "attempt=1");
  int attempt = 1;
  const auto result_after = [&](std::string_view totals) {
    upload(fmt::format("{}=== {} in 1.0s ===\n", start, totals),
           fmt::format("attempt={}", ++attempt));
    return check()["/result"];
  };
  EXPECT_EQ(result_after("1 passed, 39 deselected"), "failed");
  EXPECT_EQ(result_after("39 passed, 1 skipped"), "failed");
  EXPECT_EQ(verdict_of(pull(2, log_of(stuck), "base=c1")), "new") << "it is no flake";
  EXPECT_EQ(result_after("40 passed"), "passed");
}

TEST_F(Tries, ARetryThatListsOnlyOtherTestsDoesNotPassIt) {
  upload(pytest_log({std::string(stuck), "test_b"}), "attempt=1");
  upload(pytest_log({"test_b", "test_c", "test_d"}), "attempt=2");
  EXPECT_EQ(check()["/result"], "failed");
}

TEST_F(Tries, ParallelJobsOfOneBuildAreNoRetries) {
  const std::vector<std::pair<std::string, std::string>> links{
      {"shop/builds/5%23aaaa", "shop/builds/5%23bbbb"},
      {"job/shop/PY=3.9/12/", "job/shop/PY=3.12/12/"},
      {"job/shop/12/PY=3.9/", "job/shop/13/PY=3.12/"}};
  int number = 0;
  for (const auto& [failing, passing] : links) {
    const std::string fields =
        fmt::format("job=unit&pr={0}&commit=p{0}&url=https://ci.example.com/", ++number);
    post_log(log_of(stuck), fields + failing + "&started_at=2025-03-10T10:00:00Z");
    post_log(log_of("test_a"), fields + passing + "&started_at=2025-03-10T10:00:05Z");
    EXPECT_EQ(get(fmt::format("/check?pr={}", number))["/result"], "failed") << failing;
  }
}

TEST_F(Tries, RunningAnOlderMergeAgainSaysNothingOfANewerOne) {
  trunk(2, log_of("test_a"));
  const std::string runs = "job=unit&pr=1&commit=p1&url=https://github.com/octo/shop/actions/runs/";
  post_log(log_of(stuck), runs + "101&base=c2&started_at=2025-03-11");
  post_log(log_of("test_a"), runs + "100&base=c1&attempt=2&started_at=2025-03-12");
  EXPECT_EQ(check()["/result"], "failed");
}

}  // namespace
}  // namespace faultline
