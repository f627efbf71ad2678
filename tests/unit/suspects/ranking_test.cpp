#include "suspects/ranking.h"

#include <gmock/gmock.h>

namespace faultline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Ranks commits of one file each, given newest first, which are named "0", "1" and so on.
std::vector<std::string> suspects_among(const std::vector<FileDiff>& files, const Failure& failure,
                                        std::string_view log = "") {
  std::vector<CommitDiff> range;
  range.reserve(files.size());
  for (const FileDiff& file : files) {
    range.push_back({.commit = std::to_string(range.size()), .files = {file}});
  }
  const TracedFailure traced(failure, log, files_changed_by(range));
  std::vector<std::string> named;
  std::ranges::transform(rank_suspects(range, {&traced, 1}), std::back_inserter(named),
                         [](const Suspect& each) { return each.commit + " " + each.evidence[0]; });
  return named;
}

Failure missing_rate() {
  return {.test = "tests/test_one.py::test_a",
          .message = {.text = "KeyError: 'eur'",
                      .location = "shop/prices.py:41",
                      .frames = "prices.py convert\nutils.py retry\ntest_one.py test_a"}};
}

TEST(Suspects, FollowTheRaisingLineBackThroughLaterEdits) {
  EXPECT_THAT(suspects_among({{"shop/prices.py", {}, {{1, 12, 2}}},
                              {"shop/prices.py", {}, {{41, 1, 1}}},
                              {"shop/prices.py", {}, {{31, 1, 1}}},
                              {"shop/prices.py", {}, {{31, 1, 1}}}},
                             missing_rate()),
              ElementsAre("2 It changed line 41 of shop/prices.py, where the error was raised."));
}

TEST(Suspects, AreNotNamedForWhatManyCommitsShare) {
  const FileDiff elsewhere{"shop/prices.py", {"other"}};
  EXPECT_THAT(suspects_among({elsewhere, elsewhere, elsewhere}, missing_rate()), IsEmpty());
  EXPECT_THAT(suspects_among({elsewhere, {"README.md"}}, missing_rate()),
              ElementsAre("0 It changed shop/prices.py, which the stack passes through."));
}

TEST(Suspects, TellALibrarysFileFromItsNamesakeByTheLog) {
  const std::vector<FileDiff> files{{"shop/utils.py", {"retry"}}, {"README.md"}};
  EXPECT_THAT(suspects_among(files, missing_rate(), "shop/utils.py:3: in retry"),
              ElementsAre("0 It changed retry in shop/utils.py, which is on the stack."));
  EXPECT_THAT(
      suspects_among(files, missing_rate(), R"(File "/v/site-packages/web/utils.py", line 3)"),
      IsEmpty());
}

TEST(Suspects, AreFoundByNameWhenTheStackHasOnlyTheTest) {
  const std::vector<FileDiff> files{{"a.py", {"Cart.net_total"}}, {"b.py", {"false"}}};
  EXPECT_THAT(
      suspects_among(files, {.test = "Suite.NetTotalsAddUp"}),
      ElementsAre("0 It changed Cart.net_total in a.py, which a failing test is named after."));
  EXPECT_THAT(suspects_among(files, {.message = {.text = "net_total() is false"}}),
              ElementsAre("0 It changed Cart.net_total in a.py, which the error names."));
}

TEST(Suspects, AreFoundByWhatTheQuotedSourceCalls) {
  const std::vector<CommitDiff> range{{.commit = "other", .files = {{"a.py", {"discount"}}}},
                                      {.commit = "called", .files = {{"b.py", {"Cart.add"}}}}};
  TracedFailure traced(missing_rate(), "", files_changed_by(range));
  traced.source = quoted_source(
      "___ test_other ___\n    discount(3)\n___ test_a ___\n    def discount():\n        cart.add(3)\n"
      "_ _ _ _\n>       assert cart.size == 1\n");
  EXPECT_THAT(rank_suspects(range, {&traced, 1}),
              ElementsAre(testing::Field(&Suspect::commit, "called")));
}

TEST(Suspects, IncludeFilesThatNoStackHas) {
  const std::vector<FileDiff> files{{"data/rates.json"}, {"requirements-dev.txt"}};
  EXPECT_THAT(suspects_among(files, {.message = {.text = "cannot parse data/rates.json."}}),
              ElementsAre("0 It changed data/rates.json, which the error names."));
  EXPECT_THAT(suspects_among(files, {.kind = Kind::dependency}),
              ElementsAre("1 It changed requirements-dev.txt, and a dependency is what failed."));
}

}  // namespace
}  // namespace faultline
