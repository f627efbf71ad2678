#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(JunitXml, ReadsNestedSuitesRerunsAndFlakes) {
  const LogReport report = triaged(R"(
<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="99"><testsuite name="outer" tests="99"><testsuite name="inner">
  <testcase classname="shop.Kiln" name="cools" time="0.25"/>
  <testcase classname="shop.Kiln" name="rests"><skipped/></testcase>
  <testcase classname="shop.Kiln" name="heats"><failure message="20 &lt; 900"/><rerunFailure message="again"/></testcase>
  <testcase classname="shop.Kiln" name="opens"><flakyError message="stuck"/></testcase>
</testsuite></testsuite></testsuites>
)");
  EXPECT_THAT(failures_of(report),
              ElementsAre("shop.Kiln.heats | 20 < 900 | ", "shop.Kiln.opens | stuck | "));
  EXPECT_TRUE(report.failures.at(1).flaky);
  EXPECT_EQ(report.results.at(0).duration, std::chrono::milliseconds(250));
  EXPECT_EQ(report.reported, (Totals{.passed = 2, .failed = 1, .skipped = 1}));
}

TEST(JunitXml, ExpandsNoDeclaredEntity) {
  const LogReport report = triaged(R"(
<?xml version="1.0"?>
<!DOCTYPE testsuite [<!ENTITY planted "expanded">]>
<testsuite><testcase name="a"><failure message="first"/></testcase>
<testcase name="b"><failure>&planted;</failure></testcase></testsuite>
)");
  EXPECT_THAT(failures_of(report), ElementsAre("a | first | "));
  EXPECT_TRUE(report.partial());
}

TEST(JunitXml, MayBeOneEndlessLine) {
  std::string xml = "<testsuite>";
  for (int i = 0; i < 5000; ++i) {
    xml += "<testcase classname='Kiln' name='t" + std::to_string(i) + "'/>";
  }
  xml += "<testcase name='last'><error message='cracked'/></testcase></testsuite>";
  EXPECT_EQ(triaged_in_chunks(xml, 999).reported, (Totals{.passed = 5000, .errors = 1}));
}

}  // namespace
}  // namespace faultline
