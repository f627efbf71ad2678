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

}  // namespace
}  // namespace faultline
