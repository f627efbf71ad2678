#include "normalise/literal_set.h"

#include "base/text.h"
#include "tests/support/logs.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

TEST(LiteralSet, FindsWhatASearchForEachWould) {
  constexpr std::array<std::string_view, 6> literals{"a", "ab", "bab", "abba", "abb\xE2", "\xE2"};
  LiteralSet set;
  ASSERT_EQ(set.add(literals), 0b111111);
  EXPECT_TRUE(holds([&] {
    const auto text = *rc::gen::resize(
        8, rc::gen::container<std::string>(rc::gen::element('a', 'b', 'b', '\0', '\xE2')));
    LiteralSet::Members expected = 0;
    for (std::size_t i = 0; i < literals.size(); ++i) {
      if (contains(text, literals.at(i))) expected |= LiteralSet::Members{1} << i;
    }
    RC_ASSERT(set.find_in(text) == expected);
  }));
}

}  // namespace
}  // namespace faultline
