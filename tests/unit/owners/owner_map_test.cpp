#include "owners/owner_map.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace faultline {
namespace {

using testing::HasSubstr;

constexpr std::string_view monorepo_owners =
    "/tests/ @root\n/api/ @api\n/api/shop/pay/ @pay @api\n/web/ @web\n/lib/\n";

const OwnerMap& listed_map() {
  static const OwnerMap map(
      {std::string(monorepo_owners),
       {"tests/test_cart.py", "api/tests/test_cart.py", "api/tests/test_pay.py",
        "api/shop/pay/card.py", "api/shop/utils.py", "api/tools/utils.py", "web/view.py",
        "web/tests/helpers.py", "web/cache_test.cc", "lib/money.py"}});
  return map;
}

Failure failed_at(std::string test, std::string location, std::string frames = "") {
  return {.test = std::move(test),
          .message = {.location = std::move(location), .frames = std::move(frames)}};
}

std::string owners_of_failure(const Failure& failure, const OwnerMap& map = listed_map()) {
  return joined(map.find_failure(failure).ownership().owners, " ");
}

constexpr const char* pay_test = "tests/test_pay.py::test_card";

TEST(OwnerMap, PrefersWhereTheErrorWasRaisedToTheTest) {
  EXPECT_EQ(listed_map().find_failure(failed_at(pay_test, "shop/pay/card.py:3")).ownership(),
            (Ownership{{"@pay", "@api"},
                       "The error is in api/shop/pay/card.py, which line 3 of CODEOWNERS "
                       "(/api/shop/pay/) covers."}));
  EXPECT_EQ(owners_of_failure(failed_at(pay_test, "/ci/web/tests/helpers.py:3")), "@api");
  EXPECT_EQ(owners_of_failure(failed_at(pay_test, "/usr/lib/python3.12/view.py:3")), "@api");
  EXPECT_EQ(owners_of_failure(failed_at("Cache.Evicts", "../web/cache_test.cc:9")), "@web");
}

TEST(OwnerMap, PassesOverAFrameWithNoOwnerButNotToALibrarys) {
  EXPECT_EQ(owners_of_failure(failed_at(pay_test, "lib/money.py:3",
                                        "money.py add\nview.py show\ntest_pay.py test_card")),
            "@web");
  EXPECT_EQ(owners_of_failure(failed_at(pay_test, "lib/money.py:3",
                                        "money.py add\ntest_pay.py test_card\nview.py show")),
            "@api");
}

TEST(OwnerMap, NamesNobodyIfAPathMayMeanFilesWithDifferentOwners) {
  const std::string test = "tests/test_cart.py::test_sum";
  EXPECT_EQ(
      listed_map().find_failure(failed_at(test, "tests/test_cart.py:3")).ownership(),
      (Ownership{{}, "The test is in one of 2 files named test_cart.py, whose owners differ."}));
  EXPECT_EQ(owners_of_failure(failed_at(test, "/ci/api/tests/test_cart.py:3")), "@api");
  EXPECT_EQ(owners_of_failure(failed_at("", "utils.py:3")), "@api");
}

TEST(OwnerMap, NamesNobodyForAnOutageAGuessOrAnUnknownFile) {
  Failure failure = failed_at("", "web/view.py:3");
  failure.confidence = Confidence::low;
  EXPECT_EQ(owners_of_failure(failure), "");
  failure = failed_at(pay_test, "web/view.py:3");
  failure.kind = Kind::infrastructure;
  EXPECT_EQ(owners_of_failure(failure), "");
  EXPECT_EQ(owners_of_failure(failed_at("api/test_new.py::test_a", "web/tests/helpers.py:3")), "");
}

TEST(OwnerMap, WithNoListOfFilesTrustsOnlyPathsThatMustStartAtTheRoot) {
  const OwnerMap map({concat({"* @all\n", monorepo_owners})});
  EXPECT_EQ(owners_of_failure(failed_at("", R"(D:\a\x\x\web\view.py:3)"), map), "@web");
  EXPECT_EQ(owners_of_failure(failed_at("", "api/shop/pay/card.py:3"), map), "@pay @api");
  for (const char* location : {"tests/test_cart.py:3", "card.py:3", "/ci/web/view.py:3",
                               "/home/runner/work/x/x/node_modules/a/b.js:3"}) {
    EXPECT_EQ(owners_of_failure(failed_at("", location), map), "") << location;
  }
}

TEST(OwnerTally, AnOwnerNeedsMoreThanHalfOfTheFailures) {
  OwnerTally tally(listed_map());
  tally.add(failed_at("", "web/view.py:1"), 4);
  tally.add(failed_at("", "api/shop/pay/card.py:1"), 2);
  tally.add(failed_at("", "api/shop/utils.py:1"), 2);
  EXPECT_EQ(tally.result(), (Ownership{{}, "No owner has more than half of its failures."}));
  tally.add(failed_at("", "api/shop/pay/card.py:2"));
  EXPECT_THAT(tally.result().owners, testing::ElementsAre("@api"));
  EXPECT_THAT(tally.result().evidence, HasSubstr("card.py"));
  tally.add(failed_at("", ""));
  EXPECT_THAT(tally.result().owners, testing::IsEmpty());
}

}  // namespace
}  // namespace faultline
