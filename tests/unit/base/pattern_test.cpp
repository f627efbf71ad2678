#include "base/pattern.h"

#include <gtest/gtest.h>

#include <deque>

namespace faultline {
namespace {

TEST(PatternSet, GivesTheFirstPatternThatMatchesWhereverItDoes) {
  const Pattern at_end("cold$");
  const Pattern unclosed_quote(R"(\Qa.b)");
  const Pattern any_case("(?i)^kiln");
  const PatternSet set({&at_end, &unclosed_quote, &any_case});
  EXPECT_EQ(set.first_match("Kiln a.b is cold"), 0);
  EXPECT_EQ(set.first_match("Kiln a.b is cold now"), 1);
  EXPECT_EQ(set.first_match("Kiln axb"), 2);
  EXPECT_EQ(set.first_match("the kiln is COLD"), std::nullopt);
  EXPECT_EQ(PatternSet({}).first_match("kiln"), std::nullopt);
}

TEST(PatternSet, WorksWhenItIsTooLargeForOneAutomaton) {
  std::deque<Pattern> patterns;
  std::vector<const Pattern*> pointers;
  pointers.reserve(40);
  for (int i = 0; i < 40; ++i) {
    pointers.push_back(&patterns.emplace_back("^" + std::to_string(i) + R"(:\S{1000})"));
  }
  const PatternSet set(pointers);
  EXPECT_EQ(set.first_match("3:" + std::string(1000, 'x')), 3);
}

}  // namespace
}  // namespace faultline
