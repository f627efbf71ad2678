#include "base/text.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

using Tests = ApiTest;

constexpr std::string_view junit_failure =
    R"(<testsuite><testcase classname="tests.test_shop" name="test_a"><failure message="KeyError: 'cone'"/></testcase></testsuite>)";

TEST_F(Tests, HistoryIsNewestFirstUnderAnySpelling) {
  post_log(pytest_log({"test_a"}), "started_at=2025-03-01");
  post_log(junit_failure, "started_at=2025-03-03");
  post_log(pytest_log({"test_b"}), "started_at=2025-03-04");
  post_log(pytest_log({"test_a"}), "started_at=2025-03-02");
  for (const std::string name :
       {"tests/test_shop.py::test_a", "tests.test_shop.test_a", "test_a"}) {
    const Answer history = get("/tests/history?name=" + name);
    EXPECT_THAT(history.each("/run"), ElementsAre("2", "4", "1"));
    EXPECT_THAT(history.each("/outcome"), ElementsAre("failed", "passed", "passed"));
  }
  const Answer page = get("/tests/history?name=test_a&limit=2");
  EXPECT_THAT(get("/tests/history?name=test_a&cursor=" + page["/next"]).each("/run"),
              ElementsAre("1"));
}

TEST_F(Tests, ALogAndItsReportCountEachTestOnce) {
  post_log(pytest_log({"test_a - KeyError: 'cone'"}), "job=linux&commit=c1");
  post_log(junit_failure, "job=linux&commit=c1");
  EXPECT_THAT(get("/tests/history?name=test_a").each("/run"), ElementsAre("1"));
  EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("1"));
}

TEST_F(Tests, AShortNameResolvesOnlyWhenUnique) {
  post_log(pytest_log({"Kiln::test_a", "Wheel::test_a"}));
  EXPECT_EQ(get("/tests/history?name=Kiln::test_a").status, 200);
  EXPECT_THAT(get("/tests/history?name=test_a")["/detail"], HasSubstr("2 tests are named"));
  EXPECT_EQ(get("/tests/history?name=test_z").status, 404);
}

TEST_F(Tests, AreFoundByAnyPartOfTheirName) {
  post_log(pytest_log({"test_heat[50%\"x]", "test_cool"}));
  post_log(pytest_log({"test_heater"}), "project=other");
  for (const std::string part : {"HEAT", "shop.py::test_h", "0%25%22x", "%25"}) {
    EXPECT_THAT(get("/tests?project=default&q=" + part).each("/name"),
                ElementsAre("tests/test_shop.py::test_heat[50%\"x]"))
        << part;
  }
  EXPECT_EQ(get("/tests?q=heat").each("/name").size(), 2);
}

TEST_F(Tests, ResultsOfManyTestsKeepTheirOwnDurations) {
  std::string log;
  for (int i = 0; i < 600; ++i) {
    const std::string name = "Kiln.T" + std::to_string(i);
    log +=
        concat({"[ RUN      ] ", name, "\n[       OK ] ", name, " (", std::to_string(i), " ms)\n"});
  }
  post_log(log);
  for (const std::string number : {"0", "254", "255", "599"}) {
    EXPECT_EQ(get("/tests/history?name=Kiln.T" + number)["/items/0/duration_ms"], number);
  }
}

}  // namespace
}  // namespace faultline
