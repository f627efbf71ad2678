// Every test here whose name starts with "Fails" does.

#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>

namespace {

TEST(Kiln, Passes) { EXPECT_EQ(2 + 2, 4); }
TEST(Kiln, IsSkipped) { GTEST_SKIP() << "no clay"; }
TEST(Kiln, FailsByThrowing) { throw std::runtime_error("the kiln door is open"); }

TEST(Kiln, FailsTwice) {
  const int heat = 20;
  EXPECT_GT(heat, 900);
  EXPECT_EQ(heat, 1000);
}

TEST(KilnDeathTest, Passes) { EXPECT_DEATH(std::abort(), ""); }
TEST(KilnDeathTest, FailsToDie) { EXPECT_DEATH(static_cast<void>(0), ""); }

struct MockDoor {
  MOCK_METHOD(void, close, ());
};

TEST(Door, FailsToClose) {
  MockDoor door;
  EXPECT_CALL(door, close());
}

using Cones = testing::TestWithParam<int>;
TEST_P(Cones, FailsToMelt) { EXPECT_LT(GetParam(), 0); }
INSTANTIATE_TEST_SUITE_P(All, Cones, testing::Values(4, 6, 10));

template <typename Number>
using Sizes = testing::Test;
using Numbers = testing::Types<char, int>;
TYPED_TEST_SUITE(Sizes, Numbers, );
TYPED_TEST(Sizes, FailsToFit) { EXPECT_GT(sizeof(TypeParam), 8U); }

TEST(Crash, DISABLED_Dies) { EXPECT_EQ(std::raise(SIGABRT), 0); }

}  // namespace
