#include "tests/support/api.h"

namespace faultline {
namespace {

class Decisions : public ApiTest {
 protected:
  Answer post_failure(const std::string& message) {
    return post_log(pytest_log({"test_a - " + message}));
  }
  Answer decide(const std::string& cluster, const std::string& query) {
    return call("POST", "/clusters/" + cluster + "/decisions?by=ash&action=" + query);
  }
};

TEST_F(Decisions, NotesSurviveNewSignaturesAndCanBeUndone) {
  const std::string cluster = post_failure("OSError: tenant ash is locked out")["/cause/cluster"];
  decide(cluster, "link&value=https://example.org/7");
  const Answer title = decide(cluster, "title&value=Locks");
  EXPECT_EQ(title["/made/by"], "ash");
  restart(R"(mask = [{pattern = 'tenant \w+'}])");
  recluster();
  EXPECT_EQ(get("/clusters/" + cluster)["/link"], "https://example.org/7");
  EXPECT_EQ(get("/runs/1")["/clusters/0/title"], "Locks");

  EXPECT_EQ(call("DELETE", "/decisions/" + title["/id"] + "?by=elm")["/undone/by"], "elm");
  EXPECT_THAT(get("/clusters").each("/title"), ElementsAre("OSError: tenant ash is locked out"));
  EXPECT_THAT(get("/decisions?cluster=" + cluster).each("/action"), ElementsAre("title", "link"));
}

TEST_F(Decisions, AMergeHoldsUntilItIsUndone) {
  const std::string ash = post_failure("KeyError: 'ash'")["/cause/cluster"];
  const std::string elm = post_failure("KeyError: 'elm'")["/cause/cluster"];
  decide(elm, "merge&value=" + ash);
  recluster();
  EXPECT_THAT(get("/clusters").each("/id"), ElementsAre(ash));
  EXPECT_EQ(post_log(pytest_log({"test_b - KeyError: 'elm'"}))["/cause/cluster"], ash);
  call("DELETE", "/decisions/1");
  EXPECT_THAT(get("/clusters").each("/id"), ElementsAre(elm, ash));
}

TEST_F(Decisions, EitherSignatureCanBeSplitOff) {
  const Answer first = post_failure("RuntimeError: this kiln has no kernel for float16");
  const Answer second = post_failure("RuntimeError: this kiln has no kernel for float32");
  const std::string cluster = first["/cause/cluster"];
  for (const Answer* leaving : {&first, &second}) {
    const Answer split = decide(cluster, "split&value=" + (*leaving)["/cause/signature"]);
    recluster();
    EXPECT_EQ(get("/runs/1")["/cause/cluster"], cluster);
    EXPECT_NE(get("/runs/2")["/cause/cluster"], cluster);
    call("DELETE", "/decisions/" + split["/id"]);
    EXPECT_THAT(get("/clusters").each("/failures"), ElementsAre("2"));
  }
}

TEST_F(Decisions, ABadOneIsRefusedAndNotKept) {
  const Answer run = post_failure("KeyError: 'ash'");
  const std::string cluster = run["/cause/cluster"];
  EXPECT_EQ(decide(cluster, "rename&value=x").status, 400);
  EXPECT_EQ(decide(cluster, "title").status, 400);
  EXPECT_EQ(decide(cluster, "link&value=javascript:x").status, 400);
  EXPECT_EQ(decide(cluster, "merge&value=" + cluster).status, 409);
  EXPECT_EQ(decide(cluster, "split&value=" + run["/cause/signature"]).status, 409);
  EXPECT_THAT(get("/decisions").each("/id"), IsEmpty());
}

}  // namespace
}  // namespace faultline
