#include <thread>

#include "faultline/error.h"
#include "service/recluster/schedule.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Recluster : public ApiTest {
 protected:
  static constexpr std::string_view mask_tenants = R"(mask = [{pattern = 'tenant \w+'}])";

  /// Returns the failure's cluster.
  std::string post_lockout(const std::string& tenant) {
    return post_log(
        pytest_log({"test_a - OSError: tenant " + tenant + " is locked out"}))["/cause/cluster"];
  }
};

TEST_F(Recluster, KeepsIdsOnEveryBackend) {
  post_lockout("ash");
  post_lockout("elm");
  const std::string before = get("/clusters").body;
  for (const std::string backend : {"auto", "simd", "scalar"}) {
    EXPECT_EQ(recluster("backend=" + backend)["/signatures_moved"], "0");
    EXPECT_EQ(get("/clusters").body, before);
  }
}

TEST_F(Recluster, AMergeKeepsTheOldestIdAndASplitGivesTheOtherBack) {
  const std::string ash = post_lockout("ash");
  const std::string elm = post_lockout("elm");
  restart(mask_tenants);
  EXPECT_EQ(recluster()["/clusters_merged"], "1");
  EXPECT_THAT(get("/clusters").each("/id"), ElementsAre(ash));
  EXPECT_EQ(get("/clusters/" + elm).location, ash);
  EXPECT_EQ(post_lockout("oak"), ash);

  restart();
  recluster();
  EXPECT_EQ(get("/runs/1")["/cause/cluster"], ash);
  EXPECT_EQ(get("/runs/2")["/cause/cluster"], elm);
  EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("1", "1", "1"));
}

TEST_F(Recluster, ADryRunReportsAndChangesNothing) {
  post_lockout("ash");
  post_lockout("elm");
  restart(mask_tenants);
  const std::string before = get("/clusters").body;
  EXPECT_EQ(recluster("dry_run=true")["/clusters_merged"], "1");
  EXPECT_EQ(get("/clusters").body, before);
}

TEST_F(Recluster, RanksOldCausesAgainstLaterPassingRuns) {
  EXPECT_EQ(post_log("error: the glaze ran\ndone\nnow\nthen\nerror: telemetry 9 is off\n",
                     "job=linux")["/cause/line"],
            "5");
  post_log("error: telemetry 7 is off\n", "job=linux&outcome=passed");
  EXPECT_EQ(recluster()["/causes_changed"], "1");
  EXPECT_EQ(get("/runs/1")["/cause/line"], "1");
  EXPECT_THAT(get("/clusters").each("/title"), ElementsAre("error: the glaze ran"));
  EXPECT_EQ(recluster()["/causes_changed"], "0");
}

TEST_F(Recluster, NoiseTakesOneErrorOfABuildAndLeavesTheOthers) {
  std::string errors;
  for (std::size_t i = 1; i <= 16; ++i) {
    errors += "kiln.cc:" + std::to_string(i) + ":1: error: " + word_for(i * 999) + " " +
              word_for(i * 7777) + " " + word_for(i * 55555) + "\n";
  }
  EXPECT_EQ(post_log(errors, "job=linux").each("/line", "/failures").size(), 16);
  post_log(errors.substr(0, errors.find('\n') + 1), "job=linux&outcome=passed");
  recluster();
  EXPECT_EQ(get("/runs/1").each("/line", "/failures").size(), 15);
  EXPECT_EQ(call("DELETE", "/runs/1").status, 200);
  EXPECT_THAT(get("/clusters").each("/title"), IsEmpty());
}

TEST_F(Recluster, APullRequestCannotTurnTrunksErrorIntoNoise) {
  post_log("fine\n", "job=linux&branch=main&commit=c1&outcome=passed");
  post_log("error: the glaze ran\ndone\nnow\nthen\nerror: the door is stuck\n",
           "job=linux&branch=main&commit=c2");
  post_log("error: the door is stuck\n", "job=linux&pr=7&commit=p1&outcome=passed");
  EXPECT_EQ(recluster()["/causes_changed"], "0");
  EXPECT_EQ(get("/runs/2")["/cause/line"], "5");
}

TEST_F(Recluster, LosesNothingThatArrivesMeanwhile) {
  for (std::size_t i = 0; i < 30; ++i) post_lockout(word_for(i));
  restart(mask_tenants);
  {
    const std::jthread poster([this] {
      for (std::size_t i = 30; i < 60; ++i) post_lockout(word_for(i));
    });
    for (int i = 0; i < 5; ++i) recluster();
  }
  recluster();
  EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("60"));
}

TEST_F(Recluster, TheLastThatWasSavedOutlivesARestart) {
  post_lockout("ash");
  post_lockout("elm");
  restart(mask_tenants);
  EXPECT_EQ(get("/recluster")["/state"], "never-run");
  const std::string saved = recluster().body;
  recluster("dry_run=true");
  restart(mask_tenants);
  EXPECT_EQ(get("/recluster").body, saved);
}

TEST_F(Recluster, RunsOneAtATime) {
  post_lockout("ash");
  restart(mask_tenants);
  // The job has something to save, and cannot while an upload holds the writer.
  int starts = 0;
  service().watch_runs([&](Connection& /*database*/, RowId /*run*/) {
    ++starts;
    EXPECT_EQ(call("POST", "/recluster").status, 202);
    EXPECT_EQ(call("POST", "/recluster").status, 409);
  });
  post_log("done\n");
  EXPECT_EQ(starts, 1);
}

TEST(DailySchedule, IsDueOnceADay) {
  const auto two_o_clock = parse_time_of_day("02:00");
  const Time start = parse_time("2025-01-15T12:00:00Z").value();
  const Time first = next_occurrence(two_o_clock, start);
  EXPECT_THAT(first - start,
              AllOf(testing::Gt(std::chrono::hours(0)), testing::Le(std::chrono::hours(24))));
  EXPECT_EQ(next_occurrence(two_o_clock, first) - first, std::chrono::hours(24));
  EXPECT_THROW(parse_time_of_day("25:00"), Error);
}

}  // namespace
}  // namespace faultline
