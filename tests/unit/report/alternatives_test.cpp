#include "model/alternatives.h"

#include "tests/support/api.h"

namespace faultline {
namespace {

const std::string unclear_log = actions_step(
    "./fire.sh",
    "could not weigh the first pot\ncould not lift the second pot\nError: the door is open\n", 1);

TEST(Alternatives, AreTheNextTwoCandidatesOfAnUncertainCause) {
  const LogReport report = triaged(unclear_log);
  const std::vector<Failure> others = alternatives_to(cause_of(report), report);
  ASSERT_EQ(others.size(), 2);
  EXPECT_THAT(
      (std::array{others[0].message.text, others[1].message.text}),
      UnorderedElementsAre("could not weigh the first pot", "could not lift the second pot"));
}

TEST(Alternatives, AreNotShownBesideACertainCause) {
  const LogReport report = triaged("could not weigh the pot\nkiln.c:3:1: error: no glaze\n");
  EXPECT_THAT(alternatives_to(cause_of(report), report), IsEmpty());
}

using StoredAlternatives = ApiTest;

TEST_F(StoredAlternatives, AreInTheRunAndInTheComment) {
  post_log(unclear_log);
  EXPECT_THAT(get("/runs/1")["/alternatives/1/message"], HasSubstr("could not "));
  EXPECT_THAT(get("/check?run=1").body, HasSubstr("- or `could not lift the second pot`, line "));
}

}  // namespace
}  // namespace faultline
