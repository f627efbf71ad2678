// CTest's console and LastTest.log. With --output-on-failure a test's output follows its result;
// with -V it comes first, in a channel of its own; in LastTest.log it comes first too.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"
#include "parsers/formats/wrapped_tests.h"

namespace faultline {
namespace {

class CTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (read_console(line) || read_last_test_log(line)) {
      sink().recognise();
      return Next::capture;
    }
    return tests_.is_running() ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    conclude_pending();
    if (tests_.is_running()) end_run(std::nullopt);
  }

 private:
  bool read_console(const Line& line) {
    static const Pattern start(R"(^Start +\d+: )");
    static const Pattern result(
        R"((?:(\d+)/(\d+) )?Test +#(\d+): (.+?) \.{2,} *(?:\*\*\*)?(.+?) +([\d.]+) sec$)");
    static const Pattern totals(R"(^\d+% tests passed(?:, (\d+) tests failed)? out of (\d+))");
    const std::string_view text = trim_left(line.text);

    if (in_list_ && read_listed(line)) return true;
    if (text == "The following tests FAILED:") return in_list_ = true;
    if (text.starts_with("Test project ")) {
      finish();
      tests_.begin_run();
    } else if (text.starts_with("Start ") && start.matches(text)) {
      conclude_pending();
      tests_.begin_run();
    } else if (const auto found = text.ends_with(" sec") ? result.find(text) : std::nullopt) {
      conclude_pending();
      const auto number = to_number<std::uint32_t>((*found)[3]).value_or(0);
      count_result(number, to_number((*found)[2]));
      // With --repeat, a test has a result for each attempt.
      const bool is_retry = tests_.is_running() && failed_numbers_.contains(number);
      tests_.begin_program(std::string((*found)[4]),
                           is_retry ? Span::Attempt::retry : Span::Attempt::first);
      sink().merge({ChannelId::Source::ctest, number});
      read_result((*found)[4], (*found)[5], parse_seconds((*found)[6]), line);
      if (pending_ && failed_numbers_.size() < max_tests) failed_numbers_.insert(number);
    } else if (const auto sum = contains(text, "% tests") ? totals.find(text) : std::nullopt) {
      conclude_pending();
      const std::uint64_t failed = to_number((*sum)[1]).value_or(0);
      const std::uint64_t passed = remainder_of(to_number((*sum)[2]).value_or(0), failed);
      end_run(
          Totals{.passed = remainder_of(passed, skipped_), .failed = failed, .skipped = skipped_});
    } else {
      return false;
    }
    return true;
  }

  /// Reads a line of the closing list of failed tests, which is all that a log's tail may have.
  bool read_listed(const Line& line) {
    static const Pattern listed(R"(^\d+ - (.+) \(([\w ]+)\)(?: +[^()]*)?$)");
    const auto found = listed.find(trim_left(line.text));
    in_list_ = found.has_value();
    if (found && !tests_.has_failed(std::string((*found)[1]))) {
      Failure failure = failure_of((*found)[1], line);
      if (const std::optional<Clue> ending = ending_of((*found)[2], line)) {
        explain(failure, *ending);
        failure.message.site = failure.test;
      }
      sink().begin_span({.name = failure.test});
      sink().fail_test(std::move(failure));
      sink().end_span({Outcome::failed});
    }
    return in_list_;
  }

  void count_result(std::uint32_t number, std::optional<std::uint64_t> planned) {
    if (numbers_.size() < max_tests) numbers_.insert(number);
    if (planned) planned_ = *planned;
  }

  /// With --stop-on-failure the totals count only the tests that ran.
  void end_run(std::optional<Totals> totals) {
    Ending ending{
        .totals = totals, .cut_short = !totals, .planned = planned_, .ran = numbers_.size()};
    if (totals) {
      ending.shown = totals->failed;  // a list of the failed ones follows
      ending.ran = totals->passed + totals->failed + totals->skipped + disabled_;
      ending.cut_short = ending.ran < planned_;
    } else if (!logged_test_.empty()) {
      ending = {};  // LastTest.log has no totals
    }
    tests_.end_run(ending);
    numbers_.clear();
    failed_numbers_.clear();
    planned_ = skipped_ = disabled_ = 0;
  }

  bool read_last_test_log(const Line& line) {
    static const Pattern heading(R"(^\d+/\d+ Test: (.+))");
    const std::string_view text = line.text;
    if (const auto found = contains(text, " Test: ") ? heading.find(text) : std::nullopt) {
      conclude_pending();
      logged_test_ = (*found)[1];
      tests_.begin_program(logged_test_, tests_.has_failed(logged_test_) ? Span::Attempt::retry
                                                                         : Span::Attempt::first);
      return true;
    }
    if (logged_test_.empty()) return false;
    if (text == "Test Passed." && tests_.is_in_program()) {
      tests_.pass({});
    } else if (text == "Test Failed." && tests_.is_in_program()) {
      tests_.fail(failure_of(logged_test_, line), std::nullopt);
    } else {
      return starts_with_any(text, {"Command: \"", "Directory: ", "Output:", "<end of output>",
                                    "Test time =", "\"" + logged_test_ + "\" "});
    }
    return true;
  }

  static Failure failure_of(std::string_view name, const Line& line) {
    return {.test = std::string(name), .line = line.number, .rerun = ctest_command(name)};
  }

  /// The clue in CTest's status for a program that did not simply exit. Empty for one that did.
  static std::optional<Clue> ending_of(std::string_view status, const Line& line) {
    if (status.starts_with("Failed") || status == "Not Run") return std::nullopt;
    // A report of the crash itself, if the test printed one, says more than CTest can.
    std::string_view how = before(status, "***");
    consume(how, "Exception: ");
    Clue ending = status == "Timeout" ? make_clue("Timeout: the test ran out of time", line.number,
                                                  Strength::fatal, Kind::timeout, "ctest")
                                      : make_clue(concat({"The test crashed: ", how}), line.number,
                                                  Strength::error, Kind::crash, "ctest");
    ending.message.append(trim(line.text));
    ending.message.gist = status;
    return ending;
  }

  void read_result(std::string_view name, std::string_view status, Duration duration,
                   const Line& line) {
    if (status == "Passed") return tests_.pass(duration);
    if (status == "Skipped" || status.ends_with("(Disabled)")) {
      ++(status == "Skipped" ? skipped_ : disabled_);  // a disabled test is in none of the totals
      return tests_.skip();
    }
    pending_ = failure_of(name, line);
    pending_->duration = duration;
    ending_ = ending_of(status, line);
  }

  void conclude_pending() {
    if (pending_) tests_.fail(*std::exchange(pending_, std::nullopt), ending_);
  }

  static constexpr std::size_t max_tests = 1'000'000;

  WrappedTests tests_{sink()};
  std::optional<Failure> pending_;  // failed, with its output still to come
  std::optional<Clue> ending_;
  std::string logged_test_;
  std::set<std::uint32_t> numbers_;  // of the tests that have a result
  std::set<std::uint32_t> failed_numbers_;
  std::uint64_t planned_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t disabled_ = 0;
  bool in_list_ = false;
};

}  // namespace

Format ctest_format() {
  return {"ctest",
          Layer::driver,
          {"Test project ", "Test #", "Test  #", "Test   #", "Test    #",
           " Test: ", "% tests passed", "The following tests FAILED:"},
          make_parser<CTest>};
}

}  // namespace faultline
