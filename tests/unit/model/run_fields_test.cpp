#include "model/run_fields.h"
#include "base/text.h"
#include "base/time.h"
#include "model/test_names.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(Time, ReadsTheSpellingsThatCiSystemsUse) {
  for (const std::string_view text :
       {"2025-03-01T10:00:00Z", "2025-03-01t10:00:00.123z", "2025-03-01 10:00",
        "2025-03-01T11:30:00+01:30", "2025-03-01T11:00:00 01:00", "2025-03-01 05:00:00 -0500",
        "2025-03-01T05:00:00-05", "1740823200", "1740823200.25", "1740823200123"}) {
    EXPECT_EQ(format_time(parse_time(text).value_or(Time{})), "2025-03-01T10:00:00Z") << text;
  }
}

TEST(Time, RefusesWhatIsAmbiguousOrImpossible) {
  for (const std::string_view text :
       {"01/03/2025", "2025-02-30", "20250301", "202503011000", "20250301100000", "yesterday"}) {
    EXPECT_FALSE(parse_time(text)) << text;
  }
}

TEST(JobKey, DropsShardAndRunner) {
  EXPECT_EQ(job_key("linux / test (default, 2, 5, linux.large)"),
            job_key("linux / test (default, 4, 6, linux.small)"));
  EXPECT_EQ(job_key("unit shard 3 of 8"), "unit");
  EXPECT_EQ(job_key("rspec 2/4"), "rspec");
  EXPECT_NE(job_key("test (3.11)"), job_key("test (3.12)"));
}

TEST(TestKey, IsSharedByPytestJunitAndUnittest) {
  EXPECT_EQ(test_key("tests/test_a.py::Kiln::test_b[x/y::z]"),
            test_key("tests.test_a.Kiln.test_b[x/y::z]"));
}

TEST(ShellQuote, KeepsLogTextText) {
  EXPECT_EQ(shell_quote("t.py::test_a"), "t.py::test_a");
  EXPECT_EQ(shell_quote("a[$(b) 'c']"), R"('a[$(b) '\''c'\'']')");
}

}  // namespace
}  // namespace faultline
