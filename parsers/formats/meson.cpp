// The console of `meson test`, and testlog.txt. A test's output follows its result, except with
// --verbose and one job, where it comes between a RUNNING line and the result. In testlog.txt only
// the closing summary says which tests failed, unless the console came before it.

#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/formats/wrapped_tests.h"

namespace faultline {
namespace {

class Meson final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (read_counts(line.text) || read_result(line) || read_test_log(line)) {
      sink().recognise();
      return Next::capture;
    }
    if (line.text == "Summary of Failures:") {
      end_test();
      in_summary_ = true;
      return Next::capture;
    }
    if (!tests_.is_running()) return in_summary_ ? Next::read_on : Next::await_trigger;
    return is_mesons_own(line.text) ? Next::capture : Next::read_on;
  }

  void finish() override {
    if (!tests_.is_running()) return;
    end_test();
    Ending ending{.totals = std::exchange(totals_, std::nullopt),
                  .shown = std::exchange(failed_, 0),
                  .planned = std::exchange(planned_, 0),
                  .ran = numbers_.size()};
    if (ending.totals) {
      ending.ran = ending.totals->passed + ending.totals->failed + ending.totals->skipped;
    }
    ending.cut_short = !ending.totals || ending.ran < ending.planned;
    // The console has already given the counts and the outcome of the run that a test log repeats.
    if (repeats_console_ && ending.totals) ending = {Outcome::passed, Totals{}};
    tests_.end_run(ending);
    numbers_.clear();
    explained_.clear();
    if (in_test_log_) failed_on_console_.clear();
    in_summary_ = in_test_log_ = repeats_console_ = false;
  }

 private:
  /// A result whose output may still be to come.
  struct Pending {
    std::string status;
    Failure failure;
    std::optional<Clue> ending;
  };

  static constexpr std::size_t max_tests = 1'000'000;

  /// Whether Meson printed the line around a test's output, so that it cannot explain the test.
  bool is_mesons_own(std::string_view text) const {
    if (in_test_log_) {
      return starts_with_any(text, {"========", "--------", "start time: ", "duration: ",
                                    "result: ", "command: ", "Inherited environment: "});
    }
    return starts_with_any(text, {">>> ", "――――", "▶ "}) || contains(text, " time out (After ") ||
           is_any_of(text, {"stdout:", "stderr:"});
  }

  /// Reads the first line of testlog.txt, or the line that names one of its tests.
  bool read_test_log(const Line& line) {
    std::string_view text = line.text;
    if (text.starts_with("Log of Meson test suite run on ")) {
      finish();
      in_test_log_ = true;
      repeats_console_ = !failed_on_console_.empty();
      tests_.begin_run(Span::Attempt::unproven);
      return true;
    }
    if (!in_test_log_ || !consume(text, "test:         ")) return false;
    end_test();
    running_ = text;
    tests_.begin_program(running_);
    if (!repeats_console_) return true;
    pending_ = {failed_on_console_.contains(running_) ? "FAIL" : "OK",
                {.test = running_, .line = line.number}};
    return true;
  }

  /// Reads a line of the closing counts, and ends the run at the first line after them.
  bool read_counts(std::string_view text) {
    static const Pattern count(
        R"(^(Ok|Expected Fail|Fail|Unexpected Pass|Skipped|Ignored|Timeout): +(\d+)$)");
    if (!tests_.is_running() || (!totals_ && !text.starts_with("Ok: "))) return false;
    const auto found = count.find(text);
    if (!found) {
      if (totals_) finish();
      return false;
    }
    end_test();
    if (!totals_) totals_.emplace();
    const std::uint64_t number = to_number((*found)[2]).value_or(0);
    if (is_any_of((*found)[1], {"Ok", "Expected Fail"})) {
      totals_->passed += number;
    } else if (is_any_of((*found)[1], {"Skipped", "Ignored"})) {
      totals_->skipped += number;
    } else {
      totals_->failed += number;
    }
    return true;
  }

  bool read_result(const Line& line) {
    static const Pattern result(
        R"(^ *(\d+)/(\d+) (.+?) +(?:RUNNING|(OK|SKIP|IGNORED|EXPECTEDFAIL|FAIL|ERROR|TIMEOUT|INTERRUPT|UNEXPECTEDPASS) +([\d.]+) ?s(?: +(.*))?)$)");
    const std::string_view text = trim_left(line.text);
    const auto found = !text.empty() && is_digit(text.front()) ? result.find(text) : std::nullopt;
    if (!found) return false;
    const std::uint64_t number = to_number((*found)[1]).value_or(0);
    const std::string name((*found)[3]);
    const std::string_view status = (*found)[4];
    repeats_console_ = repeats_console_ && failed_on_console_.contains(name);
    // The summary repeats the failed results, and is all that a log's tail may have.
    if (in_summary_ && (repeats_console_ || numbers_.contains(number))) return true;
    if (in_summary_ && explained_.contains(name)) {
      ++failed_;
      return true;
    }

    conclude_pending();
    if (!tests_.is_running()) failed_on_console_.clear();
    planned_ = to_number((*found)[2]).value_or(0);
    if (name != running_ || !tests_.is_in_program()) tests_.begin_program(name);
    running_ = status.empty() ? name : "";
    if (status.empty()) return true;
    if (numbers_.size() < max_tests) numbers_.insert(number);
    pending_ = {std::string(status),
                {.test = name, .line = line.number, .duration = parse_seconds((*found)[5])},
                ending_of(status, (*found)[6], line.number)};
    return true;
  }

  /// The clue in the result of a program that did not simply exit with an error.
  static std::optional<Clue> ending_of(std::string_view status, std::string_view detail,
                                       LineNumber line) {
    if (status == "TIMEOUT") {
      return make_clue("Timeout: the test ran out of time", line, Strength::fatal, Kind::timeout,
                       "meson");
    }
    if (status == "UNEXPECTEDPASS") {
      return make_clue("The test passed, but was expected to fail", line, Strength::fatal,
                       Kind::test, "meson");
    }
    if (status == "INTERRUPT" || !contains(detail, " SIG")) return std::nullopt;
    return make_clue(concat({"The test crashed: ", detail}), line, Strength::error, Kind::crash,
                     "meson");
  }

  void end_test() {
    conclude_pending();
    if (!tests_.is_in_program()) return;
    if (tests_.leave() && explained_.size() < max_tests) explained_.insert(running_);
  }

  void conclude_pending() {
    if (!pending_) return;
    Pending result = *std::exchange(pending_, std::nullopt);
    if (is_any_of(result.status, {"OK", "EXPECTEDFAIL"})) {
      tests_.pass(result.failure.duration);
    } else if (is_any_of(result.status, {"SKIP", "IGNORED"})) {
      tests_.skip();
    } else {
      if (++failed_ < max_tests) failed_on_console_.insert(result.failure.test);
      tests_.fail(std::move(result.failure), std::move(result.ending));
    }
  }

  WrappedTests tests_{sink()};
  std::optional<Pending> pending_;
  std::string running_;
  std::set<std::uint64_t> numbers_;  // of the tests that have a result
  std::uint64_t planned_ = 0;
  std::uint64_t failed_ = 0;
  std::optional<Totals> totals_;
  std::set<std::string> failed_on_console_;
  /// The tests that have no result yet, but hold a failed test of their own.
  std::set<std::string> explained_;
  bool in_summary_ = false;
  bool in_test_log_ = false;
  bool repeats_console_ = false;
};

}  // namespace

Format meson_format() {
  return {
      "meson",
      Layer::driver,
      {" OK       ", " FAIL     ", " SKIP     ", " ERROR       ", " TIMEOUT  ", " EXPECTEDFAIL ",
       " UNEXPECTEDPASS ", " RUNNING", "Summary of Failures:", "Log of Meson test"},
      make_parser<Meson>};
}

}  // namespace faultline
