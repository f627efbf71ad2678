#include <fmt/core.h>

#include "tests/support/api.h"

namespace faultline {
namespace {

using Past = ApiTest;

TEST_F(Past, ATestHasRatesWithTheirSamples) {
  const std::string fails = pytest_log({"test_a - KeyError: 'cone'", "test_b - KeyError: 'cone'"});
  post_log(fails, "job=unit&platform=linux&commit=c1");
  post_log(pytest_log({"test_a"}), "job=unit&platform=linux&commit=c1&attempt=2");
  post_log(pytest_log({"test_a - OSError: door is stuck"}), "job=unit&platform=mac&commit=c1");
  post_log(pytest_log({"test_a"}), "job=unit&platform=mac&commit=c2");
  const Answer summary = get("/tests/summary?name=test_a");
  EXPECT_EQ(summary["/results"], "4");
  EXPECT_EQ(summary.json.at("failure_rate"), 0.5);
  EXPECT_EQ(summary.json.at("flake_rate"), 0.25);
  EXPECT_THAT(summary.each("/flakes", "/jobs"), ElementsAre("1", "0"));
  EXPECT_EQ(summary.each("/id", "/clusters").size(), 2);
  EXPECT_THAT(get("/tests/ranking").each("/runs_broken"), ElementsAre("2", "1"));
}

TEST_F(Past, AClusterKnowsWhereItBeganAndWhatItsFailuresShare) {
  const std::string passes = pytest_log({"test_add[cuda]", "test_mul[cuda]", "test_add[cpu]"});
  const std::string fails =
      pytest_log({"test_add[cuda] - OSError: no kernel image",
                  "test_mul[cuda] - OSError: no kernel image", "test_add[cpu]"});
  for (const int day : {4, 1, 3, 2}) {
    const std::string fields =
        fmt::format("job=unit&branch=main&commit=c{0}&started_at=2025-03-0{0}", day);
    post_log(day >= 3 ? fails : passes, fields + "&platform=arm");
    post_log(passes, fields + "&platform=x86");
  }
  const std::string path = "/clusters/" + get("/clusters")["/items/0/id"];
  const Answer history = get(path + "/history");
  EXPECT_EQ(history["/first_seen"], "2025-03-03T00:00:00Z");
  EXPECT_EQ(history["/last_good"], "c2");
  EXPECT_EQ(history["/first_bad"], "c3");
  EXPECT_THAT(history.each("/value", "/shared"), ElementsAre("arm", "cuda"));

  call("POST", path + "/decisions?action=resolve");
  EXPECT_EQ(get(path + "/history")["/came_back"], "false");
  post_log(fails, "started_at=" + format_time(now() + std::chrono::hours(1)));
  EXPECT_EQ(get(path + "/history")["/came_back"], "true");
}

}  // namespace
}  // namespace faultline
