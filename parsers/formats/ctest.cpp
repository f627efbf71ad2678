// CTest's console and LastTest.log. With --output-on-failure a test's output follows its result;
// with -V it comes first, in a lane of its own; in LastTest.log it comes first too.

#include "model/pattern.h"
#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/formats/wrapped_tests.h"

namespace faultline {
namespace {

class CTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (read_console(line) || read_last_test_log(line)) {
      sink().log().recognise("ctest");
      return Next::hold;
    }
    return is_running_ ? Next::listen : Next::sleep;
  }

  void finish() override {
    conclude_pending();
    if (is_running_ && logged_test_.empty()) sink().log().tally().ends_early = true;
  }

 private:
  bool read_console(const Line& line) {
    static const Pattern start(R"(^Start +\d+: )");
    static const Pattern result(R"(Test +#(\d+): (.+?) \.{2,} *(?:\*\*\*)?(.+?) +([\d.]+) sec$)");
    static const Pattern totals(R"(^\d+% tests passed(?:, (\d+) tests failed)? out of (\d+))");
    static const Pattern listed(R"(^\d+ - (.+) \(([\w ]+)\)(?: +[^()]*)?$)");
    const std::string_view text = trim_left(line.text);

    if (in_list_) {
      const auto found = listed.find(text);
      in_list_ = found.has_value();
      if (found && !tests_.has_failed(std::string((*found)[1]))) {
        tests_.begin_output();
        read_result((*found)[1], (*found)[2], {}, line);
        conclude_pending();
      }
      if (found) return true;
    }
    if (text == "The following tests FAILED:") return in_list_ = true;
    if (text.starts_with("Test project ") || (text.starts_with("Start ") && start.matches(text))) {
      begin();
    } else if (const auto found = text.ends_with(" sec") ? result.find(text) : std::nullopt) {
      begin();
      sink().merge({LaneId::Source::ctest, to_number<std::uint32_t>((*found)[1]).value_or(0)});
      read_result((*found)[2], (*found)[3], parse_seconds((*found)[4]), line);
    } else if (const auto sum = contains(text, "% tests") ? totals.find(text) : std::nullopt) {
      conclude_pending();
      const std::uint64_t failed = to_number((*sum)[1]).value_or(0);
      const std::uint64_t passed = remainder_of(to_number((*sum)[2]).value_or(0), failed);
      tests_.end_run(
          {.passed = remainder_of(passed, skipped_), .failed = failed, .skipped = skipped_});
      skipped_ = 0;
      is_running_ = false;
    } else {
      return false;
    }
    return true;
  }

  bool read_last_test_log(const Line& line) {
    static const Pattern heading(R"(^\d+/\d+ Test: (.+))");
    const std::string_view text = line.text;
    if (const auto found = contains(text, " Test: ") ? heading.find(text) : std::nullopt) {
      begin();
      logged_test_ = (*found)[1];
      tests_.begin_output();
      return true;
    }
    if (logged_test_.empty()) return false;
    if (text == "Test Passed.") {
      tests_.pass(logged_test_, {});
      sink().log().tally().any_passed = true;
    } else if (text == "Test Failed.") {
      tests_.fail(failure_of(logged_test_, line), std::nullopt);
    } else {
      return starts_with_any(text, {"Command: \"", "Directory: ", "Output:", "<end of output>",
                                    "Test time =", "\"" + logged_test_ + "\" "});
    }
    return true;
  }

  static Failure failure_of(std::string_view name, const Line& line) {
    static const Pattern special(R"([][().*+?^$|\\])");
    std::string expression(name);
    special.replace(expression, R"(\\\0)");
    return {.test = std::string(name),
            .line = line.number,
            .rerun = "ctest --output-on-failure -R " + shell_quote("^" + expression + "$")};
  }

  void read_result(std::string_view name, std::string_view status, Duration duration,
                   const Line& line) {
    if (status == "Passed") return tests_.pass(std::string(name), duration);
    if (status == "Skipped" || status.ends_with("(Disabled)")) {
      skipped_ += status == "Skipped" ? 1 : 0;  // a disabled test is in none of CTest's counts
      sink().log().add_result(name, TestStatus::skipped);
      return sink().end_output();
    }
    pending_ = failure_of(name, line);
    pending_->duration = duration;
    ending_.reset();
    if (status.starts_with("Failed") || status == "Not Run") return;
    // A report of the crash itself, if the test printed one, says more than CTest can.
    ending_ = status == "Timeout"
                  ? make_clue(line.text, line.number, Strength::fatal, Kind::timeout, "ctest")
                  : make_clue(line.text, line.number, Strength::error, Kind::crash, "ctest");
    ending_->message.gist = status;
  }

  void begin() {
    conclude_pending();
    tests_.begin_run();
    is_running_ = true;
  }

  void conclude_pending() {
    if (pending_) tests_.fail(*std::exchange(pending_, std::nullopt), ending_);
  }

  WrappedTests tests_{sink()};
  std::optional<Failure> pending_;  // failed, with its output still to come
  std::optional<Clue> ending_;
  std::string logged_test_;
  std::uint64_t skipped_ = 0;
  bool is_running_ = false;
  bool in_list_ = false;
};

}  // namespace

Format ctest_format() {
  return {"ctest",
          Layer::carrier,
          {"Test project ", "Test #", "Test  #", "Test   #", "Test    #",
           " Test: ", "% tests passed", "The following tests FAILED:"},
          make_parser<CTest>};
}

}  // namespace faultline
