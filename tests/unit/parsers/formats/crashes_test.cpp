#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

std::string use_after_free(std::string_view test, std::string_view function,
                           std::string_view address) {
  return concat({"[ RUN      ] ", test,
                 "\n==71==ERROR: AddressSanitizer: heap-use-after-free on address ", address,
                 "\nREAD of size 4 at ", address, " thread T0\n    #0 ", address,
                 " in __interceptor_memcpy ../libsanitizer/interceptors.inc:827\n    #1 ", address,
                 " in ", function, "() src/kiln.cc:12\n    #2 ", address, " in ", test,
                 "_Test::TestBody() t.cc:5\n\n"
                 "SUMMARY: AddressSanitizer: heap-use-after-free\n"});
}

TEST(Sanitizer, ACrashIsKnownByItsTopFramesInTheProject) {
  const LogReport report = triaged(use_after_free("A.One", "heat", "0x602000000010") +
                                   use_after_free("B.Two", "heat", "0x6110000000f0") +
                                   use_after_free("C.Three", "cool", "0x602000000010"));
  EXPECT_THAT(tests_that(TestStatus::failed, report), ElementsAre("A.One", "B.Two", "C.Three"));
  EXPECT_EQ(cause_of(report).kind, Kind::crash);
  EXPECT_EQ(cause_of(report).message.location, "src/kiln.cc:12");
  EXPECT_EQ(report.failures.at(0).cluster, report.failures.at(1).cluster);
  EXPECT_NE(report.failures.at(0).cluster, report.failures.at(2).cluster);
}

TEST(Sanitizer, AReportOverrulesAPass) {
  for (
      const std::string_view finding :
      {"src/kiln.cc:12:7: runtime error: signed integer overflow: 1 + 2147483647\n",
       "WARNING: ThreadSanitizer: data race (pid=7)\n  Write of size 4 at 0x7b by thread T1:\n    #0 heat() src/kiln.cc:12 (t+0x12)\n\nSUMMARY: ThreadSanitizer: data race\n",
       "========= Invalid __global__ read of size 4 bytes\n=========     at heat(int*)+0x70 in src/kiln.cc:12\n",
       "========= Invalid __global__ read of size 4 bytes\n=========     at heat(int*):0x70 in src/kiln.cc:12\n"}) {
    const LogReport report =
        triaged(concat({"[ RUN      ] A.B\n", finding, "[       OK ] A.B (1 ms)\n"}));
    EXPECT_EQ(cause_of(report).test, "A.B");
    EXPECT_EQ(cause_of(report).message.location, "src/kiln.cc:12");
  }
}

TEST(Sanitizer, ALeakFailsARunWhoseTestsPassed) {
  EXPECT_THAT(failures_of(triaged(R"(
[  PASSED  ] 1 test.

==71==ERROR: LeakSanitizer: detected memory leaks

Direct leak of 8 byte(s) in 1 object(s) allocated from:
    #0 0x7f in operator new(unsigned long) ../libsanitizer/asan/asan_new_delete.cpp:95
    #1 0x55 in heat() src/kiln.cc:12

SUMMARY: AddressSanitizer: 8 byte(s) leaked in 1 allocation(s).
)")),
              ElementsAre(" | ==71==ERROR: LeakSanitizer: detected memory leaks | src/kiln.cc:12"));
}

TEST(Traceback, AChainIsOneFailureThatNamesItsRoot) {
  const LogReport report = triaged(R"(
Traceback (most recent call last):
  File "kiln.py", line 3, in load
    return cones[name]
KeyError: 'six'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "kiln.py", line 5, in load
    raise LookupError("no such cone")
LookupError: no such cone
)");
  EXPECT_THAT(failures_of(report), ElementsAre(" | LookupError: no such cone | kiln.py:5"));
  EXPECT_THAT(cause_of(report).message.text, HasSubstr("KeyError: 'six'"));
}

}  // namespace
}  // namespace faultline
