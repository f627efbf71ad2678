#include <hwy/targets.h>
#include <numeric>

#include "base/text.h"
#include "sketch/sketcher.h"
#include "tests/support/logs.h"
#include "tests/support/properties.h"

namespace faultline {
namespace {

std::vector<Sketch> sketches_of(Sketcher& sketcher, const std::vector<std::string>& lines,
                                Keep keep = Keep::every_line) {
  LineBatch batch;
  for (const std::string& line : lines) batch.add(line);
  std::vector<Sketch> sketches;
  sketcher.sketch(batch, keep, sketches);
  return sketches;
}

TEST(Sketcher, EveryInstructionSetGivesTheScalarBits) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_TRUE(holds([] {
      const auto piece =
          rc::gen::oneOf(rc::gen::arbitrary<std::string>(),
                         rc::gen::element<std::string>(" ", "error ", "404", "/tmp/a/b.c", "0x7f",
                                                       " == ", "‘", "ms", "://", "float16"));
      std::string line;
      for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) {
        line += part;
      }
      const std::vector<std::string> lines{line, "", line, line.substr(line.size() / 2)};
      const Keep keep = *rc::gen::element(Keep::every_line, Keep::distinct_shapes);
      RC_ASSERT(sketches_of(*make_simd_sketcher(), lines, keep) ==
                sketches_of(*make_scalar_sketcher(), lines, keep));
    })) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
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
