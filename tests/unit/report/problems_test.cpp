// Problems as the API shows them. They arrange verdicts, and never change one.

#include "tests/support/verdicts.h"

namespace faultline {
namespace {

class StoredProblems : public Verdicts {
 protected:
  const std::string ash = "test_a - TypeError: glaze 'ash' needs firing twice";
  const std::string elm = "test_b - TypeError: glaze 'elm' needs firing twice";
  const std::string door = "test_c - OSError: the door is stuck";
};

TEST_F(StoredProblems, AProblemWithOneNewFailureIsNewAndSaysWhich) {
  trunk(1, pytest_log({ash, "test_b"}));
  const std::string run = pull(1, pytest_log({ash, elm}), "base=c1");
  const Answer check = get("/check?pr=1");
  EXPECT_EQ(check["/result"], "failed");
  EXPECT_THAT(check.each("/verdict", "/problems"), ElementsAre("new"));
  EXPECT_EQ(check["/problems/0/verdicts"], R"({"new":1,"broken-trunk":1})");
  EXPECT_THAT(check.each("/problem", "/groups"), testing::Each(check["/problems/0/id"]));
  EXPECT_THAT(check["/markdown"],
              AllOf(HasSubstr("- **new** (2) `TypeError: glaze '…' needs firing twice`"),
                    HasSubstr("  - **new** (1) `TypeError: glaze 'elm'")));
  EXPECT_THAT(get("/runs/" + run).each("/problem", "/failures"),
              ElementsAre(check["/problems/0/id"], check["/problems/0/id"]));
}

TEST_F(StoredProblems, TheOverviewLeadsWithThem) {
  trunk(1, pytest_log({ash, elm, door}));
  const Answer overview = get("/overview");
  EXPECT_THAT(overview.each("/failures", "/problems"), ElementsAre("2", "1"));
  EXPECT_EQ(overview.each("/id", "/problems/0/first_clusters").size(), 2);
}

TEST_F(StoredProblems, TheNightlyJobJoinsWhatBeganAtOneCommit) {
  trunk(1, pytest_log({"test_a", "test_c"}));
  trunk(2, pytest_log({ash, door}));
  const std::string run = trunk(3, pytest_log({ash, door}));
  EXPECT_EQ(get("/runs/" + run).each("/id", "/problems").size(), 2);
  recluster();
  EXPECT_THAT(get("/runs/" + run).each("/reasons", "/problems"),
              ElementsAre(R"(["began to fail on trunk at c2"])"));

  const std::string swapped = "test_a - OSError: the door is stuck";
  EXPECT_EQ(verdict_of(pull(1, log_of(swapped), "base=c3")), "new");
}

}  // namespace
}  // namespace faultline
