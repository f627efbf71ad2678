#include <fstream>
#include <sstream>

#include "base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(Fuzzing, EveryTargetTakesItsSeedAndSurvivesItCutShort) {
  for (const FuzzTarget& target : fuzz_targets()) {
    SCOPED_TRACE(target.name);
    std::ostringstream file;
    file << std::ifstream(concat({FAULTLINE_SOURCE "/tests/fuzz/seeds/", target.name, ".log"}))
                .rdbuf();
    const std::string_view seed = file.view();
    EXPECT_TRUE(target.run(seed));
    for (std::size_t size = 1; size < seed.size(); size += 13) {
      EXPECT_NO_THROW(target.run(seed.substr(0, size))) << "cut at " << size;
    }
  }
}

}  // namespace
}  // namespace faultline
