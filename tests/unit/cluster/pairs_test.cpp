#include "tests/support/logs.h"

namespace faultline {
namespace {

struct Pair {
  std::string_view first;
  std::string_view second;
};

bool are_one_cause(Message first, Message second) {
  LogReport log{.failures = {{.test = "a", .message = std::move(first)},
                             {.test = "b", .message = std::move(second)}}};
  return triage({&log, 1}).size() == 1;
}

TEST(Pairs, TheseMustMerge) {
  for (const auto& [first, second] : std::initializer_list<Pair>{
           {"OSError: cannot lock /tmp/run-1/a/kiln.db",
            "OSError: cannot lock /home/ci/work/kiln.db"},
           {"OSError: cannot lock /tmp/tmpk3j2h1g9", "OSError: cannot lock /tmp/tmp_x8wq0zp"},
           {"TypeError: <Kiln at 0x7f3a2c10> has shut",
            "TypeError: <Kiln at 0x55d0e8f2a0> has shut"},
           {"IOError: lease 0b0e6c1a-7d53-4e0f-9c57-2a1f0e9d8c7b lapsed",
            "IOError: lease ffeeddcc-aaaa-4bbb-8ccc-ddddeeeeffff lapsed"},
           {"TimeoutError: kiln silent for 30.5 seconds", "TimeoutError: kiln silent for 900 ms"},
           {"IOError: lease lapsed at 2025-03-01T10:00:00Z",
            "IOError: lease lapsed at 2024-12-31T23:59:59Z"},
           {"MemoryError: tried to allocate 20.00 MiB", "MemoryError: tried to allocate 1.5 GiB"},
           {"IOError: peer 10.0.0.7:5432 hung up", "IOError: peer 192.168.1.20:41234 hung up"},
           {"ValueError: shapes (3, 4) clash badly", "ValueError: shapes (128, 64, 2) clash badly"},
           {"IOError: blob 9f2c41d7e0a3 vanished", "IOError: blob 0c41dd93ab7f vanished"},
           {"kiln holds 8-byte object <40-F4 9A-12 7F-55 00-00> again",
            "kiln holds 8-byte object <B0-87 FA-0C 31-56 00-00> again"},
           {"IllegalStateException: shop.Kiln@1b6d has shut",
            "IllegalStateException: shop.Kiln@fcadebe has shut"},
           {"TypeError: <coroutine o...7fbf9b3e6180> never fired",
            "TypeError: <coroutine o...x7f01aa3c> never fired"},
           {"Error: pod kiln-7d9c6bf4b8-xk2lp was evicted",
            "Error: pod kiln-5fb7c9d6dd-qwzrt was evicted"},
           {"Error: container happy_turing exited early",
            "Error: container zen_hopper exited early"},
           {"ValueError: unknown glazes {'ash', 'elm', 'oak'}",
            "ValueError: unknown glazes {'oak', 'ash', 'elm'}"},
           {"java.lang.NullPointerException: null", "java.lang.NullPointerException"},
           {"IOError: cannot reach [fe80::a00:27ff:fe4e:66a1]:80",
            "IOError: cannot reach [2001:db8::1]:80"},
           {"IOError: lease lapsed on Mon Dec 28 10:00:01",
            "IOError: lease lapsed on Tue Jan 5 11:30:00"},
           {"IOError: the glaze service refused order 404",
            "IOError: the glaze service refused order 747"},
           {"RuntimeError: kernel lacks float16", "RuntimeError: kernel lacks float32"},
           {"IOError: the firing schedule could never be read from its shelf today",
            "IOError: the firing schedule could never be read from its usual shelf today"}}) {
    EXPECT_TRUE(are_one_cause({std::string(first)}, {std::string(second)})) << first;
  }
}

TEST(Pairs, TheseMustNot) {
  for (const auto& [first, second] : std::initializer_list<Pair>{
           {"HTTPError: HTTP Error 404 from the glaze shop",
            "HTTPError: HTTP Error 503 from the glaze shop"},
           {"IOError: GET https://shop.example.com/glazes: 401",
            "IOError: GET https://shop.example.com/glazes: 502"},
           {"IOError: the glaze service returned 401", "IOError: the glaze service returned 502"},
           {"DatabaseError: ORA-00942: query refused", "DatabaseError: ORA-01017: query refused"},
           {"NameError: name 'tmp_results' is not defined",
            "NameError: name 'tmp_configs' is not defined"},
           {"assert 404 == 200", "assert 500 == 200"},
           {"OSError: [Errno 13] cannot write kiln.db", "OSError: [Errno 28] cannot write kiln.db"},
           {"ModuleNotFoundError: No module named 'glaze'",
            "ModuleNotFoundError: No module named 'clay'"},
           {"KeyError: 'cone1'", "KeyError: 'cone2'"},
           {"TypeError: the kiln door is open", "ValueError: the kiln door is open"},
           {"kiln worker ended with exit code 1", "kiln worker ended with exit code 137"},
           {"Expected: (heat) < (limit)", "Expected: (heat) > (limit)"},
           {"IOError: the firing schedule for this week is on the usual shelf",
            "IOError: the firing schedule for this week is not on the usual shelf"}}) {
    EXPECT_FALSE(are_one_cause({std::string(first)}, {std::string(second)})) << first;
  }
}

TEST(Pairs, TheSiteCountsOnlyWhenTheMessageSaysLittle) {
  const auto at_two_sites = [](const std::string& text) {
    return are_one_cause({.text = text, .site = "a.py\ntest_a"},
                         {.text = text, .site = "b.py\ntest_b"});
  };
  for (const char* little :
       {"assert False", "TypeError: Cannot read properties of undefined (reading 'length')",
        "called `Option::unwrap()` on a `None` value", "junit.framework.AssertionFailedError",
        "java.lang.AssertionError: expected:<0.63> but was:<0.61>",
        "junit.framework.AssertionFailedError: expected a warning"}) {
    EXPECT_FALSE(at_two_sites(little)) << little;
  }
  EXPECT_TRUE(at_two_sites("OSError: the kiln door is open"));
}

TEST(Pairs, ATestsParameterIsMaskedUnlessItIsWhatIsMissing) {
  const auto with_parameters = [](const std::string& start) {
    return are_one_cause({.text = start + "'ash'", .parameters = "ash"},
                         {.text = start + "'elm'", .parameters = "elm"});
  };
  EXPECT_TRUE(with_parameters("ValueError: kiln rejects "));
  EXPECT_FALSE(with_parameters("ModuleNotFoundError: No module named "));
}

}  // namespace
}  // namespace faultline
