// What a runner prints below its headline tells two bugs apart.

#include "base/text.h"
#include "tests/support/logs.h"

namespace faultline {
namespace {

/// Whether the signature depends on the error that stands for "@" in the log.
bool depends_on_error(std::string_view log) {
  const auto signature_with = [&](std::string_view error) {
    return cause_of(triaged(replace_all(log, "@", error))).signature;
  };
  return signature_with("the door is stuck") != signature_with("the shelf has collapsed");
}

TEST(RootErrors, WhatAGoogleTestAssertionStreams) {
  for (const std::string_view assertion :
       {"Value of: ok\n  Actual: false\nExpected: true\n@\n",
        "Value of: ok\n  Actual: false\nExpected: true\nopening failed:\n@\n",
        "The difference between a and b is 1, which exceeds 0.1, where\na evaluates to 2,\n"
        "b evaluates to 1, and\n0.1 evaluates to 0.1.\n@\n",
        "Expected equality of these values:\n  a\n  b\nWith diff:\n a\n-b\n+x\n@\n"}) {
    EXPECT_TRUE(depends_on_error(concat({"[ RUN      ] Kiln.Fires\nkiln_test.cc:4: Failure\n",
                                         assertion, "[  FAILED  ] Kiln.Fires (0 ms)\n"})))
        << assertion;
  }
}

TEST(RootErrors, TheCauseOfAJavaScriptError) {
  EXPECT_TRUE(depends_on_error(R"(
  0 passing (10ms)
  1 failing

  1) fires:
     Error: the firing could never start
      at Context.<anonymous> (kiln.test.js:6:7)
     Caused by: TypeError: @
      at Context.<anonymous> (kiln.test.js:6:44)
)"));
  EXPECT_TRUE(depends_on_error(R"(
FAIL ./kiln.test.js
  ● fires

    the firing could never start

      at Object.<anonymous> (kiln.test.js:6:7)

    Cause:
    TypeError: @

      at Object.<anonymous> (kiln.test.js:6:44)

Tests:       1 failed, 1 total
)"));
}

TEST(RootErrors, TheFileOfAStockErrorWithNoTraceback) {
  EXPECT_TRUE(depends_on_error(R"(
=========== test session starts ===========
================ FAILURES =================
/shop/@.py:2: TypeError: 'NoneType' object is not subscriptable
========= short test summary info =========
FAILED t.py::a - TypeError: 'NoneType' object is not subscriptable
============ 1 failed in 0.10s ============
)"));
}

TEST(RootErrors, TheSourceOfAJestAssertion) {
  EXPECT_TRUE(depends_on_error(R"(
FAIL ./kiln.test.js
  ● fires

    expect(received).toBe(expected)

    > 6 | expect(count("@")).toBe(3);

      at Object.<anonymous> (kiln.test.js:6:7)

Tests:       1 failed, 1 total
)"));
}

}  // namespace
}  // namespace faultline
