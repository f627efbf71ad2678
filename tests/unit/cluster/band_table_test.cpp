#include "cluster/band_table.h"

#include <map>
#include <random>

#include "normalise/hashing.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(BandTable, KeepsTheFirstValuesOfEachKeyAsItGrows) {
  // Keys are spread evenly, or crowd the last block and differ only in their low bits or not there.
  const std::vector<std::uint32_t (*)(std::uint32_t)> spreads{
      avalanche, [](std::uint32_t n) { return ~n; }, [](std::uint32_t n) { return ~(n << 8U); }};
  constexpr std::uint32_t key_count = 1500;
  for (const auto key_of : spreads) {
    std::mt19937 dice(1);
    BandTable table;
    std::map<std::uint32_t, std::vector<std::uint32_t>> expected;
    for (std::uint32_t value = 0; value < 2 * key_count; ++value) {
      const std::uint32_t key = key_of(static_cast<std::uint32_t>(dice() % key_count));
      table.insert(key, value);
      if (expected[key].size() < BandTable::bucket_size) expected[key].push_back(value);
    }
    for (std::uint32_t n = 0; n < 2 * key_count; ++n) {
      std::vector<std::uint32_t> found;
      table.find(key_of(n), found);
      std::ranges::sort(found);
      ASSERT_EQ(found, expected[key_of(n)]) << n;
    }
  }
}

TEST(BandTable, DoesNotTakeTheKeyZeroForAFreeSlot) {
  BandTable table;
  std::vector<std::uint32_t> found;
  table.find(0, found);
  EXPECT_TRUE(found.empty());
  table.insert(0, 7);
  table.insert(2, 8);
  table.reserve(1000);
  table.find(std::to_array<std::uint32_t>({2, 3, 0}), found);
  EXPECT_EQ(found, (std::vector<std::uint32_t>{8, 7}));
}

}  // namespace
}  // namespace faultline
