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
  EXPECT_THAT(failures_of(report), ElementsAre("a | first | ", "b | &planted; | "));
}

TEST(JunitXml, ReadsOnAfterWhatXmlForbidsInATestsOutput) {
  for (const std::string output :
       {"&#27;[31mred&#x1b;[0m", "&#0;", "&#xFFFF; \xEF\xBF\xBF &#55357;", "salt & pepper &",
        "&nbsp;&#;", "1 < 2 <= 3", "a[b[0]]>1", "<![CDATA[ & <!-- ]]> & <!-- <![CDATA[ --> &",
        "line 1, in <module>", "a<b </div>", "<!-- <?php", "<testcase name='c'>"}) {
    const LogReport report = triaged(
        "<testsuite>\n<testcase name='a'><system-out>" + output +
        "</system-out></testcase>\n<testcase name='b'><failure message='cold'/></testcase>\n</testsuite>\n");
    EXPECT_THAT(failures_of(report), ElementsAre("b | cold | ")) << output;
    EXPECT_FALSE(report.partial()) << output;
  }
}

TEST(JunitXml, ATestOfCtestHasItsCommand) {
  const LogReport report = triaged(
      "<testsuite><testcase name='a.b' classname='a.b' status='fail'><failure message=''/>"
      "</testcase></testsuite>\n");
  ASSERT_EQ(report.failures.size(), 1);
  EXPECT_EQ(report.failures[0].rerun, R"(ctest --output-on-failure -R '^a\.b$')");
}

TEST(JunitXml, AMendedMessageIsTheCleanOne) {
  const LogReport report = triaged(R"(
<testsuite><testcase name="a"><failure message="&#27;[1;31msalt & pepper&#27;[0m &amp; 1 < 2"/></testcase>
<testcase name="b"><failure><![CDATA[salt & &amp; &#27;]]></failure></testcase></testsuite>
)");
  EXPECT_THAT(failures_of(report),
              ElementsAre("a | salt & pepper & 1 < 2 | ", "b | salt & &amp; &#27; | "));
}

TEST(JunitXml, MayBeOneEndlessLine) {
  std::string xml = "<testsuite>";
  for (int i = 0; i < 5000; ++i) {
    xml += "<testcase classname='Kiln' name='t" + std::to_string(i) + "'/>";
  }
  xml += "<testcase name='last'><error message='cracked'/></testcase></testsuite>";
  EXPECT_EQ(triaged_in_chunks(xml, 999).reported, (Totals{.passed = 5000, .errors = 1}));
}

TEST(JunitXml, ASuiteMayFailOutsideItsCases) {
  for (
      const std::string_view suite :
      {R"(<testsuite name="kiln" tests="1"><testcase name="heats"/><error message="teardown: the door is stuck"/></testsuite>)",
       R"(<testsuite name="kiln" tests="1" errors="1"><testcase name="heats"/></testsuite>)",
       R"(<testsuite name="kiln" tests="1"><testcase name="heats" status="notrun"><skipped message="Unable to find executable"/></testcase></testsuite>)"}) {
    EXPECT_EQ(triaged(suite).outcome, Outcome::failed) << suite;
  }
}

TEST(JunitXml, APassInAnotherSuiteIsNoRetry) {
  const LogReport report = triaged(R"(
<testsuites>
<testsuite name="gas"><testcase classname="Kiln" name="heats"><failure message="too cold"/></testcase></testsuite>
<testsuite name="electric"><testcase classname="Kiln" name="heats"/></testsuite>
</testsuites>
)");
  ASSERT_EQ(report.failures.size(), 1);
  EXPECT_FALSE(report.failures[0].flaky);
  EXPECT_EQ(report.failures[0].scope, "gas");
}

}  // namespace
}  // namespace faultline
