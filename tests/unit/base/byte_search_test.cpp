#include "base/byte_search.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace faultline
