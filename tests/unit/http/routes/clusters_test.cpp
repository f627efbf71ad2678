#include "tests/support/api.h"

namespace faultline {
namespace {

using Clusters = ApiTest;

TEST_F(Clusters, SpanRunsButNotProjects) {
  post_log(pytest_log({"test_a - OSError: door 2 is stuck", "test_b - KeyError: 'cone'"}),
           "job=linux&started_at=2025-03-01");
  post_log(pytest_log({"test_c - OSError: door 1 is stuck"}), "job=mac&started_at=2025-03-02");
  post_log(pytest_log({"test_c - OSError: door 1 is stuck"}), "project=other");
  const Answer list = get("/clusters?project=default");
  EXPECT_THAT(list.each("/failures"), ElementsAre("2", "1"));
  EXPECT_THAT(get("/clusters?job=mac").each("/failures"), ElementsAre("1"));
  EXPECT_NE(get("/clusters?project=other")["/items/0/id"], list["/items/0/id"]);

  const Answer cluster = get("/clusters/" + list["/items/0/id"]);
  EXPECT_EQ(cluster["/title"], "OSError: door 1 is stuck");
  EXPECT_THAT(cluster.each("/run", "/examples"), ElementsAre("2", "1"));
  EXPECT_THAT(cluster.each("/day", "/days"), ElementsAre("2025-03-01", "2025-03-02"));
}

TEST_F(Clusters, ANewSignatureJoinsAStoredClusterAfterARestart) {
  const Answer first =
      post_log(pytest_log({"test_a - RuntimeError: this kiln has no kernel for float16"}));
  restart();
  const Answer second =
      post_log(pytest_log({"test_a - RuntimeError: this kiln has no kernel for float32"}));
  EXPECT_NE(second["/cause/signature"], first["/cause/signature"]);
  EXPECT_EQ(second["/cause/cluster"], first["/cause/cluster"]);
}

TEST_F(Clusters, ArePaged) {
  post_log(pytest_log({"a - KeyError: 'ash'", "b - KeyError: 'elm'", "c - KeyError: 'oak'"}));
  const Answer page = get("/clusters?limit=2");
  auto titles = page.each("/title");
  titles.push_back(get("/clusters?cursor=" + page["/next"])["/items/0/title"]);
  EXPECT_THAT(titles,
              UnorderedElementsAre("KeyError: 'ash'", "KeyError: 'elm'", "KeyError: 'oak'"));
}

}  // namespace
}  // namespace faultline
