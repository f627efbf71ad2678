#include "cluster/history_links.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

Failure failure_at(std::string test, std::string text, const std::string& location,
                   std::string frames = "") {
  Message message{.text = std::move(text), .location = location, .frames = std::move(frames)};
  message.site = test + location;
  return {.test = std::move(test), .message = std::move(message)};
}

/// It expects each failure to be a cluster of its own.
std::vector<Problem> problems_of(std::vector<Failure> failures) {
  LogReport log{.outcome = Outcome::failed, .failures = std::move(failures)};
  EXPECT_EQ(triage({&log, 1}).size(), log.failures.size());
  std::vector<Problem> problems = find_problems({&log, 1});
  for (const Failure& failure : log.failures) {
    const auto own = std::ranges::find(problems, failure.problem, &Problem::id);
    EXPECT_TRUE(own != problems.end() && std::ranges::count(own->clusters, failure.cluster) == 1);
  }
  return problems;
}

TEST(Problems, TheSameErrorWithAnotherNameIsOneAndItsTitleSaysWhatVaries) {
  const auto problems =
      problems_of({failure_at("a.py::x", "TypeError: glaze 'ash' needs firing twice", "kiln.py:4"),
                   failure_at("b.py::y", "TypeError: glaze 'elm' needs firing twice", "door.py:9"),
                   failure_at("c.py::z", "TypeError: the shelf has collapsed", "kiln.py:4")});
  ASSERT_EQ(problems.size(), 2);
  EXPECT_EQ(problems[0].title, "TypeError: glaze '…' needs firing twice");
  EXPECT_EQ(problems[0].failures, 2);
  EXPECT_THAT(problems[0].reasons, ElementsAre("the same error with other names or values"));
  EXPECT_THAT(problems[1].reasons, IsEmpty());
}

TEST(Problems, WrongValuesAreOneWithinASuite) {
  const auto problems =
      problems_of({failure_at("test_a.py::Kiln::x", "assert 1 == 2", "test_a.py:4"),
                   failure_at("test_a.py::Kiln::y", "assert [] == [3]", "test_a.py:9"),
                   failure_at("test_a.py::Door::z", "assert 1 == 2", "test_a.py:20")});
  ASSERT_EQ(problems.size(), 2);
  EXPECT_THAT(problems[0].reasons, ElementsAre("wrong values in test_a.py::Kiln"));
}

TEST(Problems, ErrorsOfOneTypeAreOneOnlyIfOneFunctionRaisesThem) {
  const auto problems =
      problems_of({failure_at("a.py::x", "KeyError: 'ash'", "kiln.py:4", "kiln.py fire"),
                   failure_at("b.py::y", "KeyError: 'elm'", "kiln.py:6", "kiln.py fire"),
                   failure_at("c.py::z", "KeyError: 'oak'", "kiln.py:30", "kiln.py cool")});
  ASSERT_EQ(problems.size(), 2);
  EXPECT_THAT(problems[0].reasons, ElementsAre("errors raised in kiln.py fire"));
  EXPECT_THAT(problems[0].place, testing::StartsWith("kiln.py:"));
}

TEST(Problems, ACallerJoinsOnlyErrorsThatAreRaisedInIt) {
  std::vector failures{
      failure_at("a.py::x", "KeyError: 'ash'", "glaze.py:4", "glaze.py mix\nkiln.py fire"),
      failure_at("b.py::y", "KeyError: 'elm'", "door.py:6", "door.py shut\nkiln.py fire")};
  EXPECT_EQ(problems_of(failures).size(), 2);
  failures[1] = failure_at("b.py::y", "KeyError: 'elm'", "kiln.py:6", "kiln.py fire");
  EXPECT_EQ(problems_of(failures).size(), 1);
}

TEST(Problems, ValuesThatGoWrongInTheSameWayAreOneAcrossSuites) {
  const auto problems = problems_of(
      {failure_at("test_a.py::x", "AssertionError: {None: 1} != {'ash': 1}", "test_a.py:4"),
       failure_at("test_b.py::y", "assert {'elm': [2]} == {None: [2]}", "test_b.py:9"),
       failure_at("test_c.py::z", "assert None == 'oak'", "test_c.py:2")});
  ASSERT_EQ(problems.size(), 2);
  EXPECT_THAT(problems[0].reasons, ElementsAre("values that first differ as {' and {None"));
}

TEST(Problems, ACompilersFirstErrorLeadsThoseThatFollowFromIt) {
  LogReport log = triaged(R"(
src/kiln.cpp:3:1: error: 'Glaze' does not name a type
src/kiln.cpp:9:5: error: 'coat' was not declared in this scope
src/kiln.cpp:14:5: error: 'coat' was not declared in this scope
src/kiln.cpp:21:5: error: 'coat' was not declared in this scope
make: *** [Makefile:4: kiln.o] Error 1
)");
  const std::vector<Problem> problems = find_problems({&log, 1});
  ASSERT_EQ(problems.size(), 1);
  EXPECT_THAT(problems[0].title, HasSubstr("does not name a type"));
  EXPECT_THAT(problems[0].place, testing::StartsWith("src/kiln.cpp:3"));
}

TEST(Problems, TheCauseIsInTheLargestProblem) {
  LogReport log{.outcome = Outcome::failed,
                .failures = {failure_at("Door.Opens", "OSError: it sticks", "door.py:4"),
                             failure_at("Kiln.Heats", "assert 1 == 2", "kiln_test.py:4"),
                             failure_at("Kiln.Cools", "assert 3 == 4", "kiln_test.py:9")}};
  triage({&log, 1});
  EXPECT_EQ(log.cause, 1);
}

TEST(HistoryLinks, OnlyAClusterThatFailsTwiceInARowOrNowHasLasted) {
  EXPECT_TRUE(has_lasted({1, {2, 7, 8}}, 40));
  EXPECT_TRUE(has_lasted({1, {39}}, 40));
  EXPECT_FALSE(has_lasted({1, {7, 9, 38}}, 40));
}

TEST(HistoryLinks, ClustersThatComeAndGoTogetherAreLinked) {
  const std::vector<Timeline> timelines{{1, {3, 9, 15, 22, 30}},
                                        {2, {3, 9, 15, 22, 30, 31}},
                                        {3, {3, 9, 16, 23, 33}},
                                        {4, {12}},
                                        {5, {12}}};
  EXPECT_THAT(link_timelines(timelines, 40), ElementsAre(ElementsAre(1, 2)));
}

}  // namespace
}  // namespace faultline
