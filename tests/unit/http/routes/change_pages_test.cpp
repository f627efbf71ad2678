// What the pages of a run, a pull request and a log ask the API for.

#include <fstream>
#include <set>
#include <sstream>

#include "base/text.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class ChangePages : public ApiTest {
 protected:
  /// The output of a real pytest: 53 failures in two clusters.
  static std::string real_log() {
    std::ostringstream text;
    text << std::ifstream(FAULTLINE_SOURCE "/examples/pytest.log").rdbuf();
    return text.str();
  }
};

TEST_F(ChangePages, EveryFailureOfAGroupCanBeListedAcrossJobs) {
  for (const std::string platform : {"linux", "mac", "windows"}) {
    post_log(real_log(), "pr=7&commit=c1&job=unit&platform=" + platform);
  }
  const Answer check = get("/check?pr=7");
  const std::string path =
      concat({"/check/failures?pr=7&limit=40&cluster=", check["/groups/0/cluster"],
              "&verdict=", check["/groups/0/verdict"], "&cursor="});
  std::set<std::string> seen;
  std::size_t pages = 0;
  for (std::string cursor; cursor != "null"; ++pages) {
    const Answer page = get(path + cursor);
    const std::vector<std::string> runs = page.each("/run");
    const std::vector<std::string> tests = page.each("/test");
    for (std::size_t i = 0; i < runs.size(); ++i) seen.insert(runs[i] + tests[i]);
    cursor = page["/next"];
  }
  EXPECT_GT(pages, 1);
  EXPECT_EQ(std::to_string(seen.size()), check["/groups/0/failures"]);
  EXPECT_EQ(get("/check/failures?pr=7&verdict=flaky").status, 404);
}

TEST_F(ChangePages, TwoProjectsPullRequestsAreNotMixed) {
  post_log(real_log(), "project=shop&pr=7&commit=c1");
  EXPECT_EQ(get("/check?pr=7")["/result"], "failed");
  post_log(pytest_log({"test_a"}), "project=docs&pr=7&commit=d1");
  EXPECT_EQ(get("/check?pr=7")["/detail"],
            "several projects have a pull request 7: docs, shop; name the project");
  EXPECT_EQ(get("/check?pr=7&project=shop")["/result"], "failed");
  EXPECT_EQ(get("/check?pr=7&commit=d1")["/result"], "passed");
}

TEST_F(ChangePages, ASummarySaysWhatAPartialLogLeavesOut) {
  post_log("FAILED t.py::test_a - OSError: full\n==== 9601 failed in 1.00s ====\n");
  EXPECT_EQ(get("/check?run=1")["/summary"],
            "1 not excused, of 1 failure shown; partial logs leave out 9,600");
}

TEST_F(ChangePages, AGivenTitleIsInChecksAndTheFlakyList) {
  const std::string cluster = post_log(real_log(), "job=unit&commit=c1")["/cause/cluster"];
  post_log("all done\n", "job=unit&commit=c1&attempt=2&outcome=passed");
  call("POST", concat({"/clusters/", cluster, "/decisions?action=title&value=Rates"}));
  EXPECT_THAT(get("/check?run=1").each("/given_title", "/groups"), testing::Contains("Rates"));
  EXPECT_THAT(get("/tests/flaky").each("/title"), testing::Contains("Rates"));
}

TEST_F(ChangePages, FindIgnoresCaseInAnyScriptAndTakesTextLiterally) {
  post_log("Échec du test\nОШИБКА\nC:\\Easy (a.b)\nC:\\Easy (axb)\n");
  EXPECT_EQ(get("/runs/1/matches?q=éCHEC")["/items"], "[1]");
  EXPECT_EQ(get("/runs/1/matches?q=ошибка")["/items"], "[2]");
  EXPECT_EQ(get("/runs/1/matches?q=:\\Easy+(a.b")["/items"], "[3]");
}

TEST_F(ChangePages, ASecondQuarantineReplacesTheFirst) {
  post_log(pytest_log({"test_a"}));
  for (const std::string query : {"slow", "there&platform=mac", "slower"}) {
    call("POST", "/quarantines?test=test_a&reason=" + query);
  }
  EXPECT_THAT(get("/quarantines").each("/reason"), ElementsAre("there", "slower"));
}

TEST_F(ChangePages, OneReleaseEndsQuarantinesThatAMergeMadeAlike) {
  post_log(pytest_log({"test_a - KeyError: 'ash'", "test_b - KeyError: 'elm'"}));
  const std::vector<std::string> ids = get("/clusters").each("/id");
  for (const std::string& id : ids) {
    call("POST", "/quarantines?test=test_a&reason=odd&cluster=" + id);
  }
  call("POST", concat({"/clusters/", ids[0], "/decisions?action=merge&value=", ids[1]}));
  call("DELETE", "/quarantines/1");
  EXPECT_THAT(get("/quarantines").each("/id"), IsEmpty());
}

TEST_F(ChangePages, ADateIsAQuarantinesLastDay) {
  post_log(pytest_log({"test_a"}));
  const std::string path = "/quarantines?test=test_a&reason=slow&expires=";
  EXPECT_EQ(call("POST", path + "2099-01-31")["/expires_at"], "2099-01-31T23:59:59Z");
  EXPECT_EQ(call("POST", path + "2099-01-31T00:00Z")["/expires_at"], "2099-01-31T00:00:00Z");
}

}  // namespace
}  // namespace faultline
