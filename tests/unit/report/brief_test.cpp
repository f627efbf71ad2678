#include "report/brief.h"

#include <simdjson.h>
#include <random>

#include "base/text.h"
#include "faultline/error.h"
#include "report/log_excerpts.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

using testing::EndsWith;
using testing::StartsWith;

/// The lines between the notice and the footer.
std::vector<std::string> body_of(const Brief& brief) {
  const std::string text = brief.render("Ask again.");
  const std::vector<std::string_view> lines = split(text, "\n");
  return {lines.begin() + 1, lines.end() - 2};
}

TEST(Brief, SaysWhenNothingWasLeftOut) {
  Brief brief(1024, {});
  brief.add(0).say("One failure.").quote("error", "no glaze\nat all").quote("test", "");
  EXPECT_THAT(body_of(brief), ElementsAre("One failure.", "| error: no glaze", "|   at all"));
  EXPECT_THAT(brief.render("Ask again."), EndsWith("\nLimit: 1,024 bytes. Left out: nothing.\n"));
}

TEST(Brief, KeepsTheLowestRanksInTheOrderOfWriting) {
  Brief brief(1024, {});
  for (const char rank : {'3', '1', '4', '0', '2'}) {
    brief.add(rank - '0', "pot").say(std::string(250, rank));
  }
  brief.omit(7, "pot");
  brief.omit(1, "lid");
  EXPECT_THAT(body_of(brief), ElementsAre(StartsWith("1"), StartsWith("0"), StartsWith("2")));
  EXPECT_THAT(brief.render("Ask again."), EndsWith("Left out: 1 lid, 9 pots. Ask again.\n"));
}

TEST(Brief, CutsALongLineButNeverACommand) {
  Brief brief(1024, {});
  brief.add(0).quote({7, std::string(300, 'x')});
  brief.add_command(0, "rerun", std::string(250, 'y'));
  brief.add_command(0, "rerun", std::string(300, 'z'));
  EXPECT_THAT(body_of(brief), ElementsAre("| 7: " + std::string(195, 'x') + " [105 more bytes]",
                                          "| rerun: " + std::string(250, 'y')));
  EXPECT_THAT(brief.render(""), HasSubstr("Left out: 1 long command."));
}

TEST(Brief, MasksASecretBeforeCuttingItsLine) {
  Brief brief(1024, {});
  brief.add(0).quote("note", std::string(175, '.') + " ghp_" + std::string(36, 'Q'));
  EXPECT_THAT(brief.render(""), AllOf(HasSubstr("***"), Not(HasSubstr("QQQQ"))));
}

TEST(Brief, ShowsWhatCouldEndALineOrHideText) {
  Brief brief(1024, {});
  brief.add(0).quote("error", "a\rb\vc\u2028d\u0085e\U000E0041\U000E0042f ##[error]");
  EXPECT_THAT(body_of(brief), ElementsAre(R"(| error: a\u000db\u000bc\u2028d\u0085e)"
                                          "\uFFFD"
                                          R"(f ##\[error])"));
}

TEST(Brief, RefusesASizeOutsideItsLimits) {
  EXPECT_THROW(Brief(Brief::min_size - 1, {}), Error);
  EXPECT_THROW(Brief(Brief::max_size + 1, {}), Error);
}

TEST(Brief, AnyTextFitsStaysQuotedAndIsAccountedFor) {
  const std::vector<std::string> pieces{"\n",     "\r",   "\xff", "é",   "😀", "\x1b[2J",
                                        "\u2029", "Left", " ",    "```", "::", "glaze"};
  std::mt19937 random(22);
  for (int round = 0; round < 60; ++round) {
    Brief brief(Brief::min_size + (random() % 3000), {});
    const std::size_t count = random() % 40;
    for (std::size_t i = 0; i < count; ++i) {
      std::string text = "x";
      for (std::size_t n = random() % 120; n > 0; --n) text += pieces[random() % pieces.size()];
      brief.add(random() % 5, "pot").quote("pot", text);
    }
    const std::string text = brief.render("Ask again.");
    ASSERT_LE(text.size(), brief.size());
    ASSERT_TRUE(simdjson::validate_utf8(text));
    const std::vector<std::string> body = body_of(brief);
    ASSERT_THAT(body, testing::Each(StartsWith("|")));
    const std::size_t kept = std::ranges::count_if(
        body, [](const std::string& line) { return line.starts_with("| pot: "); });
    ASSERT_THAT(
        text,
        HasSubstr("Left out: " + (kept == count ? "nothing" : counted(count - kept, "pot")) + "."));
  }
}

TEST(LogExcerpts, QuoteALineOnceAndPassOverEmptyOnes) {
  const LineSource source = [](std::size_t /*log*/, LineNumber first, LineNumber last) {
    std::vector<LogLine> lines;
    for (LineNumber n = first; n <= std::min<LineNumber>(last, 5); ++n) {
      lines.push_back({n, n == 3 ? " " : "pot"});
    }
    return lines;
  };
  LogExcerpts excerpts(source, /*radius=*/2);
  excerpts.want({.line = 2});
  excerpts.want({.line = 5});
  excerpts.want({.log = 1, .line = 1});
  Brief brief(1024, {});
  EXPECT_EQ(excerpts.add_to(brief, 0, 0), 4);
  EXPECT_THAT(body_of(brief), ElementsAre("| 1: pot", "| 2> pot", "| 4: pot", "| 5> pot"));
}

}  // namespace
}  // namespace faultline
