#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view node_test_log = R"(
▶ Kiln
  ✔ heats (0.878318ms)
  ▶ door
    ✖ opens (1.486694ms)
  ✖ door (1.809514ms)
  ✖ glazes (0.124265ms) # TODO
    Error: not yet
✖ Kiln (8.675499ms)
▶ Shelf
  ✖ holds
    'test did not finish before its parent and was cancelled'

✖ Shelf (0.709366ms)
ℹ tests 4
ℹ suites 3
ℹ pass 1
ℹ fail 1
ℹ cancelled 1
ℹ skipped 0
ℹ todo 1
ℹ duration_ms 433.476681

✖ failing tests:

test at kiln.test.js:4:28
✖ opens (1.486694ms)
  TypeError: door is stuck
      at TestContext.<anonymous> (/shop/kiln.test.js:4:58) {
    code: 'STUCK'
  }

test at kiln.test.js:6:3
✖ glazes (0.124265ms) # TODO
  Error: not yet

test at kiln.test.js:10:1
✖ Shelf (0.709366ms)
  Error: no shelf
      at SuiteContext.<anonymous> (/shop/kiln.test.js:10:48)
)";

TEST(NodeTest, JoinsTheTreeAndTheClosingList) {
  const LogReport report = triaged(node_test_log);
  EXPECT_THAT(failures_of(report),
              ElementsAre("Kiln > door > opens | TypeError: door is stuck | /shop/kiln.test.js:4",
                          "Shelf | Error: no shelf | /shop/kiln.test.js:10"));
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("Kiln > heats"));
  EXPECT_EQ(report.reported, (Totals{.passed = 1, .failed = 2, .skipped = 2}));
  EXPECT_TRUE(report.partial());
}

TEST(NodeTest, NamesTheFailedTestOfACutLog) {
  const LogReport report = triaged(before(node_test_log, "▶ Shelf"));
  EXPECT_THAT(tests_that(TestStatus::failed, report), ElementsAre("Kiln > door > opens"));
  EXPECT_TRUE(report.partial());
}

TEST(NodeTest, ARunWhoseOnlyErrorIsATodoPasses) {
  const LogReport report = triaged(R"(
✔ heats (0.878318ms)
✖ glazes (0.124265ms) # TODO
  Error: not yet
ℹ tests 2
ℹ pass 1
ℹ fail 0
ℹ todo 1

✖ failing tests:

test at kiln.test.js:6:3
✖ glazes (0.124265ms) # TODO
  Error: not yet
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(report.failures, IsEmpty());
}

TEST(NodeTest, LeavesTheSymbolsOfOtherProgramsAlone) {
  EXPECT_THAT(triaged("▶ build\n  ✔ heats (52ms)\n✖ 3 problems (3 errors, 0 warnings)\n").formats,
              IsEmpty());
}

}  // namespace
}  // namespace faultline
