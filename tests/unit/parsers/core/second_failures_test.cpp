// A second failure that only a line's prefix, or a runner's aside, tells from the first.

#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

LogReport failed(std::string_view log) {
  return triaged_in_chunks(log, log.size(), {.outcome = Outcome::failed});
}

std::string build_of(const std::string& package) {
  std::string log;
  for (std::size_t i = 0; i < 8; ++i) log += package + ":build: bundling " + word_for(i) + "\n";
  return log + package + ":build: src/index.ts(3,5): error TS2304: Cannot find name 'x'.\n";
}

auto is_error_with(std::string_view text) {
  return testing::Field(&UnlistedError::text, HasSubstr(text));
}

TEST(SecondFailure, InTheSameWordsFromAnotherSourceIsListed) {
  const LogReport report = failed(build_of("api") + build_of("web"));
  EXPECT_EQ(report.failures.size(), 2);
  EXPECT_THAT(report.unlisted_errors, Contains(is_error_with("web:build")));
}

TEST(SecondFailure, OfASourceThatIsAloneIsComparedByItsName) {
  EXPECT_THAT(failed(build_of("api")).unlisted_errors, Contains(is_error_with("api:build")));
}

TEST(SecondFailure, OfAProjectThatIsBuiltDuringDotnetTestIsListed) {
  const LogReport report = failed(
      "Test run for /shop/Kiln.Tests.dll (.NETCoreApp,Version=v8.0)\n"
      "/shop/Shelf.cs(3,5): error CS0103: The name 'pot' does not exist\n"
      "  Failed Kiln.Cools [1 ms]\n  Error Message:\n   too hot\n\n"
      "Failed!  - Failed: 1, Passed: 0, Skipped: 0, Total: 1, Duration: 1 ms - Kiln.Tests.dll\n");
  EXPECT_THAT(failures_of(report), Contains(HasSubstr("CS0103")));
}

TEST(SecondFailure, AfterANodeTestHasEndedIsListed) {
  const LogReport report = failed(
      "✖ cools (1.547174ms)\n✔ heats (0.216392ms)\n"
      "ℹ Error: Test \"heats\" at a.js:4:1 generated asynchronous activity after the test ended.\n"
      "ℹ tests 2\nℹ pass 1\nℹ fail 1\n");
  EXPECT_THAT(failures_of(report), Contains(HasSubstr("asynchronous activity")));
}

TEST(SecondFailure, OfAPerlScriptThatASignalEndedIsListed) {
  const LogReport report = failed(
      "#   Failed test 'cools'\n#   at t/kiln.t line 3.\nt/kiln.t .. \nFailed 1/2 subtests\n"
      "t/kiln.t (Wstat: 9 (Signal: KILL) Tests: 2 Failed: 1)\n"
      "Files=1, Tests=2,  0 wallclock secs\n");
  EXPECT_THAT(failures_of(report), Contains(HasSubstr("Signal: KILL")));
}

TEST(Tap, TakesATodoWithNoDescriptionForNoFailure) {
  EXPECT_EQ(triaged("1..2\nok 1\nnot ok 2 # TODO later\n").outcome, Outcome::passed);
}

}  // namespace
}  // namespace faultline
