#include "owners/code_owners.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

using testing::ElementsAre;
using testing::Field;

std::string owners_in(std::string_view file, std::string_view path) {
  const CodeOwners owners(file);
  const CodeOwners::Rule* const rule = owners.rule_for(path);
  return rule == nullptr ? "no rule" : joined(rule->owners, " ");
}

TEST(CodeOwners, MatchesEachKindOfPatternAsGitHubDoes) {
  struct Case {
    std::string_view pattern;
    std::vector<std::string_view> matched;
    std::vector<std::string_view> unmatched;
  };
  const std::vector<Case> cases{
      {"*", {"a", "a/b/.c"}, {}},
      {"/*", {"a"}, {"a/b"}},
      {"/", {}, {"a"}},
      {"*.rs", {"a.rs", "x/y/a.rs", "x.rs/a"}, {"a.RS", "a.rst"}},
      {"kiln", {"kiln", "x/kiln", "x/kiln/y/z"}, {"kilns", "x/Kiln"}},
      {"kiln/", {"kiln/a", "x/kiln/y/a"}, {"kiln", "x/kiln"}},
      {"/kiln/", {"kiln/a", "kiln/x/a"}, {"x/kiln/a"}},
      {"kiln/glaze", {"kiln/glaze", "kiln/glaze/a"}, {"x/kiln/glaze"}},
      {"kiln/*", {"kiln/a"}, {"kiln/x/a", "x/kiln/a", "kiln"}},
      {"kiln/*/", {"kiln/x/a", "kiln/x/y/a"}, {"kiln/a"}},
      {"kiln/g*", {"kiln/glaze", "kiln/glaze/a"}, {"kiln/x/glaze"}},
      {"kiln/**", {"kiln/a", "kiln/x/a"}, {"kiln", "x/kiln/a"}},
      {"kiln/**/", {"kiln/x/a"}, {"kiln/a"}},
      {"**/kiln", {"kiln/a", "x/y/kiln/a"}, {"x/kilns/a"}},
      {"a/**/b/c", {"a/b/c", "a/b/x/b/c"}, {"a/b/x/c"}},
      {"a**b", {"ab", "axb"}, {"a/b"}},
      {"v?.txt", {"v1.txt"}, {"v.txt", "v/.txt"}},
      {R"(my\ kiln/)", {"my kiln/a"}, {"my/a"}},
      {R"(/\[id\]/)", {"[id]/a"}, {"i/a"}},
      {"c#/", {"c#/a"}, {"c/a"}},
  };
  for (const auto& [pattern, matched, unmatched] : cases) {
    const std::string file = concat({pattern, " @a"});
    for (const auto path : matched) EXPECT_EQ(owners_in(file, path), "@a") << file << " " << path;
    for (const auto path : unmatched) {
      EXPECT_EQ(owners_in(file, path), "no rule") << file << " " << path;
    }
  }
}

TEST(CodeOwners, TheLastMatchingLineCountsEvenWithNoOwners) {
  constexpr std::string_view file = "/a/b/c @c\n* @all\n/a/ @a @o/t x@example.com # @not\n/a/b\n";
  EXPECT_EQ(owners_in(file, "z"), "@all");
  EXPECT_EQ(owners_in(file, "a/z"), "@a @o/t x@example.com");
  EXPECT_EQ(owners_in(file, "a/b/c"), "");
}

TEST(CodeOwners, SkipsAnInvalidLineWhole) {
  const CodeOwners owners("* @a\n!x @b\n*.[ch] @b\n\\#x @b\n***/x @b\nx @b nobody\nx @b,@c\n");
  EXPECT_THAT(owners.owners(), ElementsAre("@a"));
  EXPECT_EQ(owners.skipped_lines().size(), 6);
  EXPECT_THAT(owners.skipped_lines().at(4),
              Field(&CodeOwners::SkippedLine::reason, testing::EndsWith("not 'nobody'")));
  EXPECT_EQ(owners.skipped_lines().at(4).line, 6);
}

TEST(CodeOwners, ReadsAFileHoweverItWasSaved) {
  for (const char* file : {"\xEF\xBB\xBF/a @a\r\n\r\n/b @b\r\n", "/a @a\r/b @b", "  /a\t@a \t\n",
                           "# caf\xE9\n/a @a @A\n"}) {
    EXPECT_EQ(owners_in(file, "a"), "@a") << file;
  }
  EXPECT_THROW(CodeOwners(std::string_view("*\0 \0@\0a\0", 8)), Error);
  EXPECT_THROW(CodeOwners(std::string(CodeOwners::max_bytes, '#')), Error);
}

}  // namespace
}  // namespace faultline
