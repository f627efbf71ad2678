#include "base/text.h"
#include "faultline/error.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view compiler_error =
    "Compiling kiln.c\nkiln.c:7:3: error: ‘heat’ undeclared\nmake: *** [Makefile:4: kiln.o] Error 1\n";

std::string text_kept_of(std::string_view log) {
  std::string kept;
  triaged_in_chunks(log, 1000, {.on_text = [&](std::string_view lines) { kept += lines; }});
  return kept;
}

TEST(LinePrefixes, LeaveTheFailureAndItsSignatureAsTheyAre) {
  const Failure clean = cause_of(triaged(compiler_error));
  const std::vector<std::pair<std::string_view, std::string_view>> decorations{
      {"2025-03-01T10:00:00.1234567Z ", ""},
      {"[2025-03-01T10:00:00.123Z] ", ""},
      {"10:00:00 ", ""},
      {"Mar  1 10:00:00 ", ""},
      {"2025-03-01T10:00:00.123456Z 01O ", ""},
      {"linux\tUNKNOWN STEP\t2025-03-01T10:00:00.1234567Z ", ""},
      {"#12 3.456 ", ""},
      {"> ", ""},
      {"| ", " | |"},
      {"\x1b[1m\x1b[K", "\x1b[m\x1b[K"},
      {"^[[31m", "^[[0m"},
      {"45% done\r", "\r"},
      {"section_end:1700000000:build\r\x1b[0K", "  "}};
  for (const auto& [prefix, suffix] : decorations) {
    std::string log;
    for (const auto line : split(compiler_error, "\n")) log += concat({prefix, line, suffix, "\n"});
    Failure failure = cause_of(triaged_in_chunks(log, 7));
    EXPECT_EQ(std::exchange(failure.scope, ""), prefix.starts_with("linux") ? "linux" : "");
    EXPECT_EQ(failure, clean) << prefix;
  }
}

TEST(LinePrefixes, ATitleAndACodeFenceOnlyMoveTheLine) {
  const LogReport report =
      triaged(concat({"# Red since Monday\n\n```text\n", compiler_error, "```\n"}));
  EXPECT_EQ(cause_of(report).signature, cause_of(triaged(compiler_error)).signature);
  EXPECT_EQ(cause_of(report).line, 5);
}

TEST(LinePrefixes, ANoBreakSpaceIsASpace) {
  EXPECT_EQ(blamed_in("error:\u00A0the kiln is at 20\u00A0°C\n"), "error: the kiln is at 20 °C");
}

TEST(LineReader, ReadsUtf16ByItsMark) {
  std::string log = "\xFF\xFE";
  for (const char c : std::string_view("first\r\ncaf\xE9\r\n")) log += {c, '\0'};
  EXPECT_EQ(text_kept_of(log), "first\r\ncafé\r\n");
}

TEST(LineReader, ReadsAStrayByteAsLatin1AndKeepsTheRest) {
  EXPECT_EQ(text_kept_of("‘caf\xE9’\n"), "‘café’\n");
}

TEST(LineReader, CutsTheMiddleOfAnEndlessLineAndKeepsLineNumbers) {
  const std::string log = concat({"start", std::string(1'000'000, 'x'), "end\n", compiler_error});
  const std::string kept = text_kept_of(log);
  EXPECT_LT(kept.size(), 70'000);
  EXPECT_THAT(kept,
              AllOf(testing::StartsWith("startx"), HasSubstr(" bytes cut] "), HasSubstr("xend\n")));
  EXPECT_EQ(cause_of(triaged_in_chunks(log, 5000)).line, 3);
}

TEST(LineReader, DropsLeadingNulsButNotThoseOfAByteOrderMark) {
  EXPECT_EQ(text_kept_of(std::string(9000, '\0') + "first\n"), "first\n");
  EXPECT_EQ(text_kept_of({"\0\0\xFE\xFF\0\0\0k", 8}), "k\n");
}

TEST(LineReader, RefusesWhatIsNoLog) {
  using testing::ThrowsMessage;
  EXPECT_THAT([] { triaged_in_chunks(" \r\n\n", 1); }, ThrowsMessage<Error>(HasSubstr("empty")));
  EXPECT_THAT([] { triaged_in_chunks("one\rtwo\r", 1); },
              ThrowsMessage<Error>(HasSubstr("CR alone")));
  EXPECT_THAT([] { triaged_in_chunks(std::string(100, '\1'), 1); },
              ThrowsMessage<Error>(HasSubstr("binary")));
}

TEST(Secrets, AreMaskedInTheKeptText) {
  // Put together here, so that no scanner takes this file for a leak.
  const std::string filler(36, 'k');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"token ghp_" + filler + " used", "token *** used"},
      {"\x1b[1mglpat-" + filler, "\x1b[1m***"},
      {"key=AKIA" + std::string(16, 'Q'), "key=***"},
      {"git clone https://ci:hunter22@example.org/a.git",
       "git clone https://ci:***@example.org/a.git"},
      {"> authorization: Bearer " + filler, "> authorization: Bearer ***"},
      {"PRIVATE-TOKEN: " + filler, "PRIVATE-TOKEN: ***"},
      {"see https://example.org:8080/a@b", "see https://example.org:8080/a@b"},
      {"ghp_short", "ghp_short"}};
  for (const auto& [line, masked] : cases) EXPECT_EQ(text_kept_of(line + "\n"), masked + "\n");
}

TEST(Secrets, AKeyIsMaskedLineByLine) {
  const std::string begin = concat({"-----BEGIN ", "RSA PRIVATE KEY-----\n"});
  const std::string end = "-----END RSA PRIVATE KEY-----\ncarrying on\n";
  EXPECT_EQ(text_kept_of(begin + "QUJDREVGR0hJSktM\nTU5PUFFS==\n" + end),
            begin + "***\n***\n" + end);
}

TEST(Secrets, NeverReachAMessage) {
  EXPECT_EQ(blamed_in("fatal: cannot read https://ci:hunter22@example.org/a.git\n"),
            "fatal: cannot read https://ci:***@example.org/a.git");
}

}  // namespace
}  // namespace faultline
