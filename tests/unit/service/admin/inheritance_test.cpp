// What becomes of people's decisions when clusters are merged, split or deleted.

#include <fmt/core.h>

#include "base/text.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Inheritance : public ApiTest {
 protected:
  /// Posts a run in which `count` tests fail with `message`.
  Answer post_failures(const std::string& message, int count = 1, const std::string& fields = "") {
    std::vector<std::string> results;
    results.reserve(count);
    for (int i = 0; i < count; ++i) results.push_back(fmt::format("test_{} - {}", i, message));
    return post_log(pytest_log(results), fields);
  }
  Answer decide(const std::string& cluster, const std::string& query) {
    return call("POST", concat({"/clusters/", cluster, "/decisions?action=", query}));
  }
  void describe(const std::string& cluster, const std::string& name) {
    decide(cluster, "title&value=" + name);
    decide(cluster, "link&value=https://example.org/" + name);
  }
  /// The cluster's title and the end of its link, and whether it is resolved.
  std::string notes_of(const std::string& cluster) {
    const Answer answer = get(concat({"/clusters/", cluster, "/history"}));
    return concat({answer["/title"], " ", file_name_of(answer["/link"]),
                   answer["/resolved_at"] == "null" ? "" : " resolved"});
  }
};

TEST_F(Inheritance, ALiveClusterKeepsItsDecisionsWhicheverWayItIsMerged) {
  const std::string fixed = post_failures("KeyError: 'ash'", 3)["/cause/cluster"];
  const std::string live = post_failures("KeyError: 'elm'")["/cause/cluster"];
  describe(live, "Live");
  describe(fixed, "Fixed");
  decide(fixed, "note&value=Seen+before");
  decide(fixed, "resolve");
  for (const auto& [source, target] : {std::pair(fixed, live), std::pair(live, fixed)}) {
    const Answer merge = decide(source, "merge&value=" + target);
    recluster();
    EXPECT_EQ(notes_of(live), "Live Live");
    EXPECT_EQ(get("/clusters/" + fixed)["/note"], "Seen before");
    call("DELETE", "/decisions/" + merge["/id"]);
    EXPECT_EQ(notes_of(live), "Live Live");
    EXPECT_EQ(notes_of(fixed), "Fixed Fixed resolved");
  }
}

TEST_F(Inheritance, BetweenEqualsTheTargetWinsAndLaterDecisionsCount) {
  const std::string source = post_failures("KeyError: 'ash'", 3)["/cause/cluster"];
  const std::string target = post_failures("KeyError: 'elm'")["/cause/cluster"];
  describe(target, "Target");
  describe(source, "Source");
  for (const std::string& cluster : {source, target}) decide(cluster, "resolve");
  decide(source, "merge&value=" + target);
  EXPECT_EQ(notes_of(source), "Target Target resolved");
  decide(source, "title&value=Both");
  EXPECT_EQ(notes_of(target), "Both Target resolved");
}

TEST_F(Inheritance, AMergeByNewRulesResolvesNothingAndIsReported) {
  const std::string ash = post_failures("OSError: tenant ash is locked out")["/cause/cluster"];
  const std::string elm = post_failures("OSError: tenant elm is locked out", 4)["/cause/cluster"];
  describe(ash, "Locks");
  decide(ash, "resolve");
  const std::string rules = R"(mask = [{pattern = 'tenant \w+'}])";
  restart(rules);
  EXPECT_EQ(recluster("dry_run=true")["/failures_moved"], "4");
  recluster();
  EXPECT_EQ(notes_of(elm), "Locks Locks");

  restart(rules);
  const Answer saved = get("/recluster");
  EXPECT_THAT(saved.each("/from/id", "/moves"), ElementsAre(elm));
  EXPECT_THAT(saved.each("/to/title", "/moves"), ElementsAre("Locks"));
  EXPECT_EQ(saved["/moves/0/merged"], "true");
  EXPECT_EQ(recluster()["/failures_moved"], "0");
}

TEST_F(Inheritance, AMoveToANewClusterNamesIt) {
  restart(R"(mask = [{pattern = 'tenant \w+'}])");
  post_failures("OSError: tenant ash is locked out");
  post_failures("OSError: tenant elm is locked out", 2);
  restart();
  EXPECT_EQ(recluster("dry_run=true")["/moves/0/to"], "null");
  const Answer job = recluster();
  EXPECT_EQ(job["/moves/0/to/id"], get("/runs/2")["/cause/cluster"]);
  EXPECT_EQ(job["/moves/0/failures"], "2");
}

class SplitInheritance : public Inheritance, public testing::WithParamInterface<bool> {};

TEST_P(SplitInheritance, TheLargerPartKeepsTheIdAndDecisions) {
  const Answer small = post_failures("RuntimeError: this kiln has no kernel for float16");
  const Answer large = post_failures("RuntimeError: this kiln has no kernel for float32", 5);
  const std::string cluster = small["/cause/cluster"];
  describe(cluster, "Kernels");
  const Answer split =
      decide(cluster, "split&value=" + (GetParam() ? small : large)["/cause/signature"]);
  recluster();
  const std::string other = get("/runs/1")["/cause/cluster"];
  EXPECT_EQ(get("/runs/2")["/cause/cluster"], cluster);
  EXPECT_EQ(notes_of(cluster), "Kernels Kernels");
  EXPECT_EQ(notes_of(other), "RuntimeError: this kiln has no kernel for float16 null");
  for (const std::string& part : {cluster, other}) {
    const Answer listed = get("/decisions?cluster=" + part);
    EXPECT_THAT((std::vector{listed["/items/0/cluster"], listed["/items/0/other_cluster"]}),
                UnorderedElementsAre(cluster, other));
  }
  call("DELETE", "/decisions/" + split["/id"]);
  EXPECT_EQ(notes_of(other), "Kernels Kernels");
}

INSTANTIATE_TEST_SUITE_P(WhicheverLeaves, SplitInheritance, testing::Bool());

TEST_F(Inheritance, SplittingAMergeGivesEachPartItsOwnDecisionsBack) {
  const Answer small = post_failures("KeyError: 'ash'");
  const std::string large = post_failures("KeyError: 'elm'", 5)["/cause/cluster"];
  const std::string cluster = small["/cause/cluster"];
  describe(cluster, "Ash");
  decide(large, "merge&value=" + cluster);
  decide(cluster, "title&value=Both");
  decide(cluster, "split&value=" + small["/cause/signature"]);
  EXPECT_EQ(notes_of(cluster), "Ash Ash");
  EXPECT_EQ(notes_of(large), "Both null");
}

TEST_F(Inheritance, OnlyTrunkBringsAResolvedClusterBack) {
  const std::string cluster = post_failures("KeyError: 'ash'")["/cause/cluster"];
  decide(cluster, "resolve");
  const std::string later = "&started_at=" + format_time(now() + std::chrono::hours(1));
  for (const std::string_view where : {"branch=topic", "pr=7", "branch=main"}) {
    post_failures("KeyError: 'ash'", 1, concat({where, later}));
    EXPECT_EQ(get(concat({"/clusters/", cluster, "/history"}))["/came_back"],
              where == "branch=main" ? "true" : "false");
  }
}

TEST_F(Inheritance, ABlankTitleIsRefused) {
  const std::string cluster = post_failures("KeyError: 'ash'")["/cause/cluster"];
  for (const std::string blank : {"+", "%09%0A", "%C2%A0%E2%80%8B"}) {
    EXPECT_EQ(decide(cluster, "title&value=" + blank)["/detail"], "a title cannot be blank");
  }
  EXPECT_EQ(decide(cluster, "title&value=+%C3%89+")["/value"], "É");
}

TEST_F(Inheritance, DeletingARunErasesWhatWasCopiedFromIt) {
  post_log(
      pytest_log({"test_a - OSError: cannot open /swordfish/a.db now",
                  "test_b - ValueError: door hunter22x is stuck fast", "test_login[swordfish]"}));
  const Answer kept = post_log(pytest_log({"test_a - OSError: cannot open /tmp/a.db now",
                                           "test_b - KeyError: 'x'", "test_login[guest]"}));
  decide(kept["/failures/0/cluster"], "title&value=Again:+cannot+open+/swordfish/a.db");
  decide(kept["/failures/1/cluster"], "title&value=The+door+sticks");
  for (const std::string query :
       {"test_login[swordfish]&reason=slow", "test_login&reason=uses+hunter22x",
        "test_b&reason=it+is+stuck+fast+again"}) {
    ASSERT_EQ(call("POST", "/quarantines?test=" + query).status, 201);
  }
  call("DELETE", "/quarantines/1");
  call("DELETE", "/runs/1");
  EXPECT_THAT(get("/decisions").each("/value"),
              ElementsAre("The door sticks", "Again: cannot open /[erased]/a.db"));
  EXPECT_THAT(get("/quarantines?all=true").each("/reason"),
              ElementsAre("uses [erased]", "it is [erased] [erased] again"));
}

}  // namespace
}  // namespace faultline
