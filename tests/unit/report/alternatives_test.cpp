#include "model/alternatives.h"

#include "parsers/input/line_windows.h"
#include "report/triage_markdown.h"
#include "report/triage_text.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

const std::string unclear_log = actions_step(
    "./fire.sh",
    "could not weigh the first pot\ncould not lift the second pot\nError: the door is open\n", 1);

TEST(Alternatives, AreTheNextTwoCandidatesOfAnUncertainCause) {
  const LogReport report = triaged(unclear_log);
  const std::vector<Failure> others = alternatives_to(cause_of(report), report);
  ASSERT_EQ(others.size(), 2);
  EXPECT_THAT(
      (std::array{others[0].message.text, others[1].message.text}),
      UnorderedElementsAre("could not weigh the first pot", "could not lift the second pot"));
}

TEST(Alternatives, AreNotShownBesideACertainCause) {
  const LogReport report = triaged("could not weigh the pot\nkiln.c:3:1: error: no glaze\n");
  EXPECT_THAT(alternatives_to(cause_of(report), report), IsEmpty());
  EXPECT_THAT(report.excerpt, IsEmpty());
}

TEST(Excerpt, MarksAnUncertainCauseAmongItsNeighbours) {
  LogReport report = triaged(progress_lines(9) + "\nError: the door is open\nsweeping up\n",
                             {.outcome = Outcome::failed});
  EXPECT_THAT(excerpt_rows(cause_of(report), report),
              ElementsAre("   8  Copying chapter 7", "   9  Copying chapter 8",
                          "> 11  Error: the door is open", "  12  sweeping up"));
  const std::vector<Problem> problems = find_problems({&report, 1});
  EXPECT_THAT(format_triage({&report, 1}, problems, Detail::everything),
              HasSubstr("> 11  Error: the door is open\n"));
  EXPECT_THAT(summary_in_markdown({&report, 1}, problems), HasSubstr("  12  sweeping up\n"));
}

TEST(Excerpt, IsWholeWhereverAWindowEnds) {
  for (std::size_t shortfall = 1; shortfall < 80; shortfall += 9) {
    const std::string padding((LineWindows::window_bytes - shortfall) / 2, '.');
    const std::string log =
        concat({padding, "\n", padding, "\nmixing\npouring\ndrying\nError: the door is open\n",
                "cooling\nsweeping\nleaving\n"});
    const LogReport report = triaged_in_chunks(log, log.size(), {.outcome = Outcome::failed});
    ASSERT_EQ(report.excerpt.size(), 7) << shortfall;
    EXPECT_EQ(report.excerpt.front(), (LogLine{3, "mixing"}));
    EXPECT_EQ(report.excerpt.back(), (LogLine{9, "leaving"}));
  }
}

using StoredAlternatives = ApiTest;

TEST_F(StoredAlternatives, AreInTheRunAndInTheComment) {
  post_log(unclear_log);
  EXPECT_THAT(get("/runs/1")["/alternatives/1/message"], HasSubstr("could not "));
  EXPECT_THAT(get("/check?run=1").body, HasSubstr("- or `could not lift the second pot`, line "));
  EXPECT_THAT(get("/check?run=1").body, HasSubstr("> 7  Error: the door is open"));
}

}  // namespace
}  // namespace faultline
