#include "suspects/bisect.h"

#include <gmock/gmock.h>

namespace faultline {
namespace {

using testing::HasSubstr;

CommitRange hashed_range() { return {"aaaaaaa", "bbbbbbb"}; }

TEST(BisectLine, IsRefusedForAnythingButPlainWordsAndHashes) {
  const auto line = [](const CommitRange& range, const std::string& rerun) {
    return bisect_line(range, {.test = "a", .rerun = rerun}, {}).command;
  };
  EXPECT_THAT(line(hashed_range(), R"(rspec -e 'it'\''s; $x')"),
              HasSubstr(R"( sh rspec -e 'it'\''s; $x'; git )"));
  for (const char* rerun : {"", "a; b", "a $(b)", "a `b`", "a 'b", "a\nb", "a 'b\nc'", "a >b",
                            "a | b", "a \"b\"", "a '\x1b[2K'"}) {
    EXPECT_EQ(line(hashed_range(), rerun), "") << rerun;
  }
  EXPECT_EQ(line({"--help", "bbbbbbb"}, "a"), "");
  EXPECT_EQ(line({"aaaaaaa", "b;b;b;b"}, "a"), "");
}

TEST(BisectLine, NeedsABuildCommandWhereTheRunnerBuildsNothing) {
  const Failure compile_error{.kind = Kind::build};
  for (const Failure& failure : {compile_error, Failure{.test = "a", .rerun = "ctest -R a"}}) {
    EXPECT_THAT(bisect_line(hashed_range(), failure, {}).obstacle, HasSubstr("--build"));
  }
  EXPECT_THAT(bisect_line(hashed_range(), compile_error, {.build = "make"}).command,
              HasSubstr("sh -c '{ make; } || exit 1'; git "));
}

TEST(CompareLink, ComesFromTheJobsLink) {
  EXPECT_EQ(compare_link("https://git.example.com/a/b/c/-/jobs/5", hashed_range()),
            "https://git.example.com/a/b/c/-/compare/aaaaaaa...bbbbbbb");
  EXPECT_EQ(compare_link("https://ci.example.com/job/shop/5/", hashed_range()), "");
}

}  // namespace
}  // namespace faultline
