#include "base/byte_search.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

TEST(FindByte, FindsTheFirstAtAnyOffsetAndComparesBytesAsUnsigned) {
  const auto is_wanted = [](auto c) { return (c < ' ') | (c == 0xC2); };
  for (std::size_t size = 0; size < 40; ++size) {
    const std::string others(size, '\xE2');
    EXPECT_EQ(find_byte(others, is_wanted), size);
    EXPECT_EQ(find_byte(others + '\xC2', is_wanted), size);
    EXPECT_EQ(find_byte(others + std::string(20, '\t'), is_wanted), size);
  }
}

TEST(CountByte, CountsMoreThanALaneCanHold) {
  for (const std::size_t size : {0, 15, 16, 17, 16 * 255, 16 * 256 + 3, 20'000}) {
    EXPECT_EQ(count_byte(std::string(size, '\xE2'), '\xE2'), size);
    EXPECT_EQ(count_byte(std::string(size, 'a') + '\n', '\n'), 1);
  }
}

TEST(FindIn, FindsWhatTheStandardLibraryFinds) {
  EXPECT_TRUE(holds([] {
    const auto text_of = [](std::size_t longest) {
      return *rc::gen::container<std::string>(*rc::gen::inRange<std::size_t>(0, longest),
                                              rc::gen::element('a', ' ', '\xE2'));
    };
    const std::string part = text_of(7);
    const std::string text = text_of(80) + (*rc::gen::arbitrary<bool>() ? part : "");
    RC_ASSERT(find_in(text, part) == text.find(part));
  }));
}

}  // namespace
}  // namespace faultline
