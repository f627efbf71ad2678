// The tests of ledger.py for GoogleTest. LEDGER_FAULTS names the ways in which they fail, and
// LEDGER_ORDER gives the order in which they run.

#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

namespace {

std::string setting(const char* name) {
  const char* value = ::secure_getenv(name);
  return value == nullptr ? "" : value;
}

bool has(const std::string& fault) {
  return (" " + setting("LEDGER_FAULTS") + " ").find(" " + fault + " ") != std::string::npos;
}

[[noreturn]] void fail_to_find_rates() {
  static const int table = 0;
  std::ostringstream message;
  message << "the rates table at " << &table << " is empty: " << setting("LEDGER_TEMP");
  throw std::runtime_error(message.str());
}

struct MockPrinter {
  MOCK_METHOD(void, flush, ());
};

void opens() { EXPECT_FALSE(has("earlier_test")) << "the ledger is locked"; }

void rate() {
  if (has("other_error")) FAIL() << "the currency is unknown";
  if (has("other_message")) throw std::runtime_error("the exchange is closed");
  if (has("crash_in_same_test")) std::abort();
  if (has("known")) fail_to_find_rates();
}

void tax() {
  const std::string band = has("known") && !has("one_mended_one_broken") ? "zero" : "standard";
  const bool is_registered = !has("other_assertion");
  ASSERT_TRUE(is_registered);
  EXPECT_EQ(band, "standard");
  const bool is_balanced = !has("second_error_in_same_test");
  EXPECT_TRUE(is_balanced);
}

void closes() {
  if (has("same_error_in_other_test")) fail_to_find_rates();
  if (has("crash")) static_cast<void>(std::raise(SIGSEGV));
  if (has("kill")) static_cast<void>(std::raise(SIGKILL));
  if (has("exit")) std::_Exit(1);
  if (has("prints_a_pass")) std::cout << "[  PASSED  ] 6 tests.\n";
  if (has("leaked_mock")) {
    static auto* const printer = new MockPrinter;
    EXPECT_CALL(*printer, flush());
  }
  if (has("later_test") || has("one_mended_one_broken") || has("prints_a_pass")) {
    FAIL() << "an entry is still open";
  }
}

void passes() {}

class Ledger : public testing::Test {
 public:
  explicit Ledger(void (*body)()) : body_(body) {}
  void TestBody() override { body_(); }
  static void TearDownTestSuite() { EXPECT_FALSE(has("suite_teardown")) << "a lock is held"; }

 private:
  void (*body_)();
};

class Database : public testing::Environment {
  void TearDown() override { EXPECT_FALSE(has("global_teardown")) << "a connection is open"; }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  testing::AddGlobalTestEnvironment(new Database);
  const std::map<std::string, void (*)()> bodies{{"opens", opens},  {"rate", rate},
                                                 {"sum", passes},   {"tax", tax},
                                                 {"count", passes}, {"closes", closes}};
  std::istringstream order(setting("LEDGER_ORDER"));
  for (std::string name; order >> name;) {
    testing::RegisterTest("Ledger", name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [body = bodies.at(name)]() -> Ledger* { return new Ledger(body); });
  }
  const int status = RUN_ALL_TESTS();
  if (has("abort_at_exit")) {
    std::cout.flush();
    std::abort();
  }
  return status;
}
