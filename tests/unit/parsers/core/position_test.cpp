#include "parsers/core/position.h"

#include <gtest/gtest.h>

#include <string>

namespace faultline {
namespace {

TEST(PositionCounter, TakesTheSameFirstWordFromAShortLineAndALongOne) {
  for (std::size_t indent = 0; indent < 20; ++indent) {
    for (std::size_t size = 1; size < 20; ++size) {
      const std::string start =
          std::string(indent, '[') + std::string("aBcDeFgHiJkLmNoPqRsZ", size);
      PositionCounter counter;
      counter.count(start);
      counter.count(start + "@ is followed by enough other words");
      EXPECT_EQ(counter.position().shapes, 1) << start;
      counter.count(start + "x is followed by enough other words");
      EXPECT_EQ(counter.position().shapes, 2) << start;
    }
  }
}

}  // namespace
}  // namespace faultline
