#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

TEST(OrTrue, InATracedTeardownToleratesOnlyItsOwnCommand) {
  EXPECT_EQ(blamed_in("+ ./fire\nError: the door is open\n+ cleanup\n+ rmdir shelf\n"
                      "rmdir: failed to remove 'shelf': No such file or directory\n+ true\n"
                      "ERROR: Job failed: exit code 1\n"),
            "Error: the door is open");
}

TEST(OrTrue, ToleratesTheOutagesOfALoopThatTriedAgain) {
  EXPECT_EQ(blamed_in("+ true\n+ curl -sS example.org\n"
                      "curl: (6) Could not resolve host: example.org\n+ sleep 5\n+ true\n"
                      "+ curl -sS example.org\n+ break\n+ ./fire\n"
                      "Upload failed: the shelf is full\nERROR: Job failed: exit code 1\n"),
            "Upload failed: the shelf is full");
}

TEST(OrTrue, ToleratesAnEchoedCommandUpToTheNextOne) {
  for (const std::string_view fallback : {"true", ":", "echo none", "echo \"none; going on\""}) {
    EXPECT_EQ(blamed_in(concat({"$ git remote get-url upstream || ", fallback,
                                "\nerror: No such remote 'upstream'\n$ ./fire\n"
                                "Upload failed: the shelf is full\n"
                                "ERROR: Job failed: exit code 1\n"})),
              "Upload failed: the shelf is full");
  }
}

TEST(OrTrue, ToleratesWhatTheLastEchoedCommandSaysUnderItsOwnName) {
  EXPECT_EQ(blamed_in("$ ./fire\nUpload failed: the shelf is full\n"
                      "$ curl -sS example.org || true\n"
                      "curl: (6) Could not resolve host: example.org\n"
                      "ERROR: Job failed: exit code 1\n"),
            "Upload failed: the shelf is full");
}

TEST(OrTrue, MakesItsErrorOnlyAGuessWhereNothingElseExplainsTheFailure) {
  const LogReport report = triaged(
      "+ curl -sS example.org\ncurl: (6) Could not resolve host: example.org\n+ true\n"
      "+ ./fire\nERROR: Job failed: exit code 1\n");
  EXPECT_EQ(cause_of(report).confidence, Confidence::low);
  EXPECT_EQ(cause_of(report).kind, Kind::other);
}

TEST(OrTrue, LeavesTheErrorsOfCommandsThatMayFail) {
  for (const std::string_view command :
       {"./fire; rm log || true", "./fire || echo no && exit 1", "./fire || echo no > status",
        "rm log || true\nDone in 0.1s."}) {
    EXPECT_EQ(blamed_in(concat({"$ ", command,
                                "\nError: the door is open\n$ ./report\n"
                                "Upload failed: the shelf is full\n"
                                "ERROR: Job failed: exit code 1\n"})),
              "Error: the door is open");
  }
  EXPECT_EQ(triaged("$ rm log || true\nError: the door is open\n").outcome, Outcome::failed);
}

}  // namespace
}  // namespace faultline
