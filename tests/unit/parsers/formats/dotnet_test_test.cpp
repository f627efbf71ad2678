#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

constexpr std::string_view dotnet_test_log = R"(
Test run for /shop/Kiln.Tests.dll (.NETCoreApp,Version=v10.0)
Test run for /shop/Shelf.Tests.dll (.NETCoreApp,Version=v10.0)
  Skipped Shop.KilnTests.Rests [1 ms]
  Failed Shop.KilnTests.Cools(heat: 40) [1 m 1 s]
  Error Message:
   Assert.Equal() Failure: Values differ
Expected: 20
Actual:   40
  Stack Trace:
     at Shop.KilnTests.Cools(Int32 heat) in /shop/KilnTests.cs:line 4
   at System.Reflection.MethodBaseInvoker.InvokeWithNoArgs(Object obj)
  Standard Output Messages:
 error: logged on purpose

Passed!  - Failed:     0, Passed:     5, Skipped:     0, Total:     5, Duration: 12 ms - Shelf.Tests.dll (net10.0)

Failed!  - Failed:     1, Passed:     1, Skipped:     1, Total:     3, Duration: 1 m 1 s - Kiln.Tests.dll (net10.0)
)";

TEST(DotnetTest, SumsAssembliesThatRunAtOnce) {
  const LogReport report = triaged(dotnet_test_log);
  EXPECT_THAT(
      failures_of(report),
      ElementsAre(
          "Shop.KilnTests.Cools(heat: 40) | Assert.Equal() Failure: Values differ | /shop/KilnTests.cs:4"));
  EXPECT_EQ(report.failures.at(0).duration, std::chrono::seconds(61));
  EXPECT_EQ(report.reported, (Totals{.passed = 6, .failed = 1, .skipped = 1}));
  EXPECT_FALSE(report.partial());
}

TEST(DotnetTest, AnAssemblyWithNoCountsWasCutShort) {
  EXPECT_TRUE(triaged(before(dotnet_test_log, "Failed!")).partial());
}

TEST(DotnetTest, ACrashFailsARunThatSaysPassed) {
  const LogReport report = triaged(R"(
A total of 1 test files matched the specified pattern.
The active test run was aborted. Reason: Test host process crashed : Process terminated.
no fuel

Passed!  - Failed:     0, Passed:     1, Skipped:     0, Total:     1, Duration: 12 ms - Kiln.Tests.dll (net10.0)
Test Run Aborted.
)");
  EXPECT_EQ(cause_of(report).kind, Kind::crash);
  EXPECT_TRUE(report.partial());
}

TEST(DotnetTest, APassingRunIsQuiet) {
  const LogReport report = triaged(R"(
A total of 1 test files matched the specified pattern.
  Failed to find a cache
  Passed Shop.KilnTests.Heats [< 1 ms]

Test Run Successful.
Total tests: 1
     Passed: 1
 Total time: 0.7260 Seconds
)");
  EXPECT_EQ(report.outcome, Outcome::passed);
  EXPECT_THAT(tests_that(TestStatus::passed, report), ElementsAre("Shop.KilnTests.Heats"));
  EXPECT_EQ(report.reported, Totals{.passed = 1});
}

}  // namespace
}  // namespace faultline
