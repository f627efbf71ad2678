#include <hwy/targets.h>
#include <numeric>
#include <random>

#include "base/text.h"
#include "gpu/parity.h"
#include "sketch/sketcher.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

std::vector<Sketch> sketches_of(Sketcher& sketcher, const std::vector<std::string>& lines) {
  LineBatch batch;
  for (const std::string& line : lines) batch.add(line);
  std::vector<Sketch> sketches;
  sketcher.sketch(batch, sketches);
  return sketches;
}

/// Lines made of what each rule of the tokeniser looks for, in any order. Some are too long, and
/// some follow a broken punctuation mark.
std::vector<std::string> tricky_lines(std::size_t count) {
  const std::vector<std::string_view> parts = split(
      " | | | | | | | |.|-|+|_|/|/|\\|//|://|:|'|\"|=|<|>|!| == | <= | = |\n|\t|‘|é|─|"
      "error|Errno|HTTP|http|status_code|exit|ms|s|Bytes|404|2|200|123456|0x7f|1.5|tmp|/tmp/|tmpab_cdefg|"
      "a.c|x|kiln|float16|E0308|deadbeef1|a1b2c3|job12345|sixteen_letters_|fifteen_letters|eightchr|"
      "123e4567-e89b-12d3-a456-426614174000|host.org|a_name_that_is_longer_than_one_word_of_a_mask_is_wide_in_bits_by_far",
      "|");
  std::mt19937 dice(1);
  std::vector<std::string> lines(count);
  for (std::string& line : lines) {
    for (auto n = dice() % (dice() % 50 == 0 ? 200 : 14); n > 0; --n) {
      line += parts[dice() % parts.size()];
    }
    if (dice() % 100 == 0) line += static_cast<char>(dice() % 2 == 0 ? dice() : 0xE2);
  }
  return lines;
}

template <typename Test>
void with_each_instruction_set(Test test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

void expect_scalar_bits(const std::vector<std::string>& lines) {
  const std::vector<Sketch> expected = sketches_of(*make_scalar_sketcher(), lines);
  with_each_instruction_set([&] {
    const std::vector<Sketch> actual = sketches_of(*make_simd_sketcher(), lines);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      ASSERT_TRUE(actual[i] == expected[i]) << lines[i];
    }
  });
}

TEST(Sketcher, EveryInstructionSetGivesTheScalarBits) { expect_scalar_bits(tricky_lines(30'000)); }

TEST(Sketcher, EveryByteIsReadAsTheScalarKernelReadsIt) {
  std::vector<std::string> lines;
  for (int byte = 0; byte < 256; ++byte) {
    if (byte == 0xE2) continue;  // it would send its neighbours to the scalar tokeniser too
    for (const std::string_view line :
         {"?a", "a?", "a?1", "a ? b", "a?b/c.d", "exit 1?", "//a?b c"}) {
      lines.push_back(replace_all(line, "?", std::string(1, static_cast<char>(byte))));
    }
  }
  expect_scalar_bits(lines);
}

TEST(Sketcher, ABlockMayBeAsDenseAsTextCanBe) {
  for (const std::string_view unit :
       {"", "a", "> a", "/a ", "a ", "1 a ", "//a/", "< ", "/tmp/ "}) {
    for (const std::size_t size :
         {unit.size(), std::size_t{63}, std::size_t{511}, std::size_t{600}}) {
      std::string line;
      while (!unit.empty() && line.size() < size) line += unit;
      expect_scalar_bits(std::vector(size < 64 ? 300 : 20, line.substr(0, size)));
    }
  }
}

TEST(Sketcher, TheCpusStreamsGiveEachGroupsDistinctSketches) {
  constexpr std::size_t chunk_lines = 5000;
  EXPECT_THAT(gpu::parity_failures(*make_scalar_sketcher(), 100), IsEmpty());
  EXPECT_THAT(gpu::parity_failures(*make_simd_sketcher(), chunk_lines), IsEmpty());
}

TEST(SketchFeed, TakesMoreGroupsThanAChunkHolds) {
  const LineBatch lines = gpu::sample_lines(2 * Chunk::max_group_ends + 1);
  const auto sketcher = make_simd_sketcher();
  std::vector<Sketch> each;
  sketcher->sketch(lines, each);
  SketchFeed feed(*sketcher);
  EXPECT_TRUE(gpu::fed_in_groups(feed, lines, 1) == gpu::distinct_in_groups(each, 1));
}

/// Stored noise holds sketches, so these change only with `signature_version`.
TEST(Sketcher, GivesTheBitsThatDatabasesHold) {
  const Sketch sketch =
      sketches_of(*make_simd_sketcher(), {"OSError: [Errno 2] /a/b/kiln.db != 3 ms"})[0];
  EXPECT_EQ(sketch.shape, 0x5603515EAAA22104U);
  EXPECT_EQ(sketch.bands[band_count - 1], 0x36C359A6U);
}

TEST(Sketcher, SharedBandsFollowSimilarity) {
  const std::string line =
      "the kiln lost its firing schedule during the long night shift after 3 hours";
  const auto sketches = sketches_of(*make_simd_sketcher(), {line, replace_all(line, "3", "12.5"),
                                                            line + " again", "all pots are well"});
  const auto shared_with_first = [&](const Sketch& other) {
    return std::inner_product(std::begin(other.bands), std::end(other.bands),
                              std::begin(sketches[0].bands), 0U, std::plus{}, std::equal_to{});
  };
  EXPECT_EQ(sketches[1], sketches[0]);
  EXPECT_THAT(shared_with_first(sketches[2]),
              AllOf(testing::Gt(band_count / 2), testing::Lt(band_count)));
  EXPECT_EQ(shared_with_first(sketches[3]), 0);
}

}  // namespace
}  // namespace faultline
