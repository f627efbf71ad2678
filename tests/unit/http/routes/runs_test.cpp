#include <thread>

#include "tests/support/api.h"

namespace faultline {
namespace {

using Runs = ApiTest;

TEST_F(Runs, APostIsStoredOnceAndReadBackAfterARestart) {
  const std::string log = pytest_log({"test_a", "test_b - KeyError: 'cone'"});
  const std::string fields =
      "job=linux&commit=c1&pr=7&label=gcc:13&started_at=2025-03-01T10:00:00Z";
  const Answer first = post_log(log, fields);
  EXPECT_EQ(first.status, 201);
  EXPECT_EQ(first["/cause/test"], "tests/test_shop.py::test_b");
  EXPECT_EQ(first["/labels/0"], "gcc:13");
  restart();
  EXPECT_EQ(get("/runs/" + first["/id"]).body, first.body);
  const Answer again = post_log(log, fields);
  EXPECT_EQ(again.status, 200);
  EXPECT_EQ(again["/id"], first["/id"]);
  EXPECT_EQ(post_log(log, fields + "&attempt=2").status, 201);
}

TEST_F(Runs, TheLogComesBackWholeOrByLine) {
  const std::string log = progress_lines(100'000);  // several frames
  const std::string path = "/runs/" + post_log(log)["/id"] + "/log";
  EXPECT_TRUE(get(path).body == log);
  EXPECT_EQ(get(path + "?from=70001&to=70002").body,
            "Copying chapter 70000\nCopying chapter 70001\n");
  EXPECT_EQ(get(path + "?from=100001").body, "");
  EXPECT_EQ(get(path + "?from=5&to=4").status, 400);
}

TEST_F(Runs, AnUnknownFormatIsStoredAsUnknown) {
  const Answer run = post_log("Dear diary\n");
  EXPECT_EQ(run.status, 201);
  EXPECT_EQ(run["/outcome"], "unknown");
  EXPECT_EQ(run["/cause"], "null");
}

TEST_F(Runs, FailuresPastAThousandArePaged) {
  std::vector<std::string> results(1200);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = word_for(i) + " - OSError: door is stuck";
  }
  const Answer first = post_log(pytest_log(results));
  EXPECT_EQ(first.each("/test", "/failures").size(), 1000);
  EXPECT_EQ(first["/clusters/0/failures"], "1200");
  const Answer rest = get("/runs/1?cursor=" + first["/next"]);
  EXPECT_EQ(rest.each("/test", "/failures").size(), 200);
  EXPECT_EQ(rest["/next"], "null");
}

TEST_F(Runs, AreListedNewestFirstAndFiltered) {
  post_log("a\n", "job=linux&started_at=2025-03-02");
  post_log("b\n", "job=mac&started_at=2025-03-03&label=arm");
  post_log("c\n", "job=linux&started_at=2025-03-01&project=other");
  const Answer page = get("/runs?limit=2");
  EXPECT_THAT(page.each("/id"), ElementsAre("2", "1"));
  EXPECT_THAT(get("/runs?cursor=" + page["/next"]).each("/id"), ElementsAre("3"));
  EXPECT_THAT(get("/runs?project=default&job=linux").each("/id"), ElementsAre("1"));
  EXPECT_THAT(get("/runs?label=arm").each("/id"), ElementsAre("2"));
  EXPECT_THAT(get("/runs?until=2025-03-02").each("/id"), ElementsAre("3"));
  EXPECT_THAT(get("/runs?job=x'+OR+1--").each("/id"), IsEmpty());
}

TEST_F(Runs, BadInputNamesItsCauseAndStoresNothing) {
  const auto expect_problem = [](const Answer& answer, unsigned status, std::string_view detail) {
    EXPECT_EQ(answer.status, status);
    EXPECT_THAT(answer["/detail"], HasSubstr(detail));
  };
  expect_problem(post_log(""), 400, "empty");
  expect_problem(post_log(std::string(99, '\1')), 415, "binary");
  expect_problem(post_log("a\n", "pr=seven"), 400, "'pr'");
  expect_problem(post_log("a\n", "started_at=01/03/2025"), 400, "'started_at'");
  expect_problem(post_log("a\n", "brunch=main"), 400, "'brunch'");
  expect_problem(get("/runs/9"), 404, "no run 9");
  expect_problem(get("/runs?cursor=x"), 400, "'cursor'");
  expect_problem(get("/rnus"), 404, "no route");
  expect_problem(call("PUT", "/runs"), 405, "POST");
  EXPECT_THAT(get("/runs").each("/id"), IsEmpty());
}

TEST_F(Runs, WhatTheJobsPassingRunsPrintIsNotBlamed) {
  post_log("error: telemetry 7 is off\n", "job=linux&outcome=passed");
  constexpr std::string_view log =
      "error: the glaze ran\ndone\nnow\nthen\nerror: telemetry 9 is off\n";
  EXPECT_EQ(post_log(log, "job=mac")["/cause/line"], "5");
  EXPECT_EQ(post_log(log, "job=linux")["/cause/line"], "1");
  EXPECT_THAT(get("/runs/3/explain").each("/reason", "/choices"),
              Contains(HasSubstr("passing runs print it too")));
}

TEST_F(Runs, ExplainShowsHowAMessageBecameItsSignature) {
  const Answer run = post_log(pytest_log({"test_a - OSError: [Errno 28] no room for 12 pots"}));
  const Answer explanation = get("/runs/1/explain?test=test_a");
  EXPECT_EQ(explanation["/signature/text"], "OSError Errno #28 no room for <n> pots");
  EXPECT_EQ(explanation["/signature/id"], run["/cause/signature"]);
}

TEST_F(Runs, ConcurrentPostsAreAllKept) {
  {
    std::vector<std::jthread> posters(4);
    for (std::size_t i = 0; i < posters.size(); ++i) {
      posters[i] = std::jthread([this, i] {
        for (std::size_t n = 0; n < 10; ++n) {
          post_log(pytest_log({"test_a - OSError: door is stuck"}),
                   "commit=" + word_for(10 * i + n));
        }
      });
    }
  }
  EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("40"));
}

}  // namespace
}  // namespace faultline
