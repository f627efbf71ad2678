// XCTest, as `swift test` and `xcodebuild` print it. A test is named `Class.method`, after its
// module if the log gives that. The totals are counted here, because XCTest counts assertions.

#include <map>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class XcTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern last_suite(R"(^Test Suite '(?:All|Selected) tests' (passed|failed) at )");
    static const Pattern verdict(R"(^\*\* TEST (?:EXECUTE )?(SUCCEEDED|FAILED) \*\*)");
    const std::string_view text = trim_left(line.text);
    if (read_case(line) || !run_) return next();
    if (run_->has_ended) {
      end_run(text.starts_with("Executed ") ? count_after(text, "Executed ") : 0);
    } else if (const auto suite =
                   text.starts_with("Test S") ? last_suite.find(text) : std::nullopt) {
      run_->has_ended = true;
      run_->has_failed = (*suite)[1] == "failed";
    } else if (const auto last = text.starts_with("** ") ? verdict.find(text) : std::nullopt) {
      run_->has_ended = true;
      run_->has_failed = (*last)[1] == "FAILED";
      end_run(0);
    } else if (text.starts_with("Restarting after unexpected exit")) {
      abandon_test(/*has_crashed=*/true);
    } else if (running_) {
      read_output(line);
    }
    return next();
  }

  void finish() override {
    if (run_) end_run(0);
  }

 private:
  struct Running {
    std::string name;
    Mark start;
    bool is_retry = false;
    bool has_crashed = false;
    std::vector<Failure> errors;
  };

  struct Test {
    TestStatus status = TestStatus::passed;
    /// Whether its last iteration passed after an earlier one had failed.
    bool has_recovered = false;
    std::vector<Failure> errors;
  };

  struct Run {
    std::map<std::string, Test> tests;
    std::uint64_t results = 0;
    /// Whether a test ran again after it had passed, so that iterations are not retries.
    bool repeats_tests = false;
    bool is_cut_short = false;
    bool has_ended = false;
    bool has_failed = false;
  };

  static constexpr std::size_t max_tests = 1'000'000;
  static constexpr std::size_t max_errors = 200;

  Next next() const {
    if (running_) return Next::capture;
    return run_ ? Next::read_on : Next::await_trigger;
  }

  /// Apple's platforms print `-[Module.Class method]`, or `Class.method()` in a parallel run.
  static std::string dotted(std::string_view name) {
    consume_suffix(name, "()");
    if (!consume(name, "-[") || !consume_suffix(name, "]")) return std::string(name);
    return concat({before(name, " "), ".", after(name, " ")});
  }

  bool read_case(const Line& line) {
    static const Pattern event(
        R"(Test [Cc]ase '(.+?)' (?:started(?: \(Iteration (\d+) of|\.$| at )|(passed|failed|skipped)(?: on '.*')? \(([\d.]+) seconds\)))");
    const auto found = contains(line.text, "ase '") ? event.find(line.text) : std::nullopt;
    if (!found) return false;
    if (run_ && run_->has_ended) end_run(0);
    if (!run_) {
      sink().recognise();
      sink().begin_span({}, sink().mark_before());
      run_ = Run{};
    }
    const std::string name = dotted((*found)[1]);
    const std::string_view status = (*found)[3];
    if (status.empty() || !running_ || running_->name != name) {
      abandon_test(/*has_crashed=*/false);
      running_ = {name, sink().mark(), /*is_retry=*/to_number((*found)[2]).value_or(1) > 1};
    }
    if (!status.empty()) end_test(status, parse_seconds((*found)[4]), line.number);
    return true;
  }

  void read_output(const Line& line) {
    static const Pattern error(
        R"(^(?:(.+?):(\d+): )?(?:error: (?:-\[.+?\]|\S+) : (.*)|((?:Fatal error|Precondition failed|Assertion failed)\b.*)))");
    const auto found = contains(line.text, ": ") ? error.find(line.text) : std::nullopt;
    if (!found || running_->errors.size() >= max_errors) return;
    const bool is_fatal = !(*found)[4].empty();
    Failure failure{.kind = is_fatal ? Kind::crash : Kind::test, .line = line.number};
    failure.message.append(is_fatal ? (*found)[4] : (*found)[3]);
    if (!is_any_of((*found)[1], {"", "<unknown>"})) {
      failure.message.location = concat({(*found)[1], ":", (*found)[2]});
    }
    // An assertion such as `XCTAssertTrue failed` is one problem only within its test.
    failure.message.site =
        concat({file_name_of((*found)[1]), "\n", is_fatal ? "" : running_->name});
    running_->has_crashed |= is_fatal;
    running_->errors.push_back(std::move(failure));
  }

  /// Ends a test that has no result. It is blamed only if the log shows that something went wrong.
  void abandon_test(bool has_crashed) {
    run_->is_cut_short |= has_crashed || running_.has_value();
    if (!running_) return;
    running_->has_crashed |= has_crashed;
    if (running_->has_crashed || !running_->errors.empty()) return end_test("failed", {}, 0);
    running_.reset();
  }

  void end_test(std::string_view status, Duration duration, LineNumber line) {
    Running ended = *std::exchange(running_, std::nullopt);
    ++run_->results;
    if (run_->tests.size() >= max_tests && status != "failed") return;
    Test& test = run_->tests[ended.name];
    run_->repeats_tests |=
        ended.is_retry && (test.status == TestStatus::passed || test.has_recovered);
    if (status == "failed") return note_failure(test, std::move(ended), duration, line);
    if (test.status == TestStatus::failed) {
      test.has_recovered = ended.is_retry && status == "passed";
    } else if (status == "passed") {
      sink().pass_test(ended.name, duration, ended.start);
    } else {
      test.status = TestStatus::skipped;
      sink().skip_test(ended.name, duration);
    }
  }

  void note_failure(Test& test, Running ended, Duration duration, LineNumber line) {
    const std::optional<Clue> clue = sink().claim(ended.start);
    if (ended.errors.empty()) {
      ended.errors.push_back({.kind = ended.has_crashed ? Kind::crash : Kind::test, .line = line});
    }
    if (clue) explain(ended.errors.front(), *clue);
    test.status = TestStatus::failed;
    test.has_recovered = false;
    for (Failure& error : ended.errors) {
      error.test = ended.name;
      error.duration = duration;
      if (test.errors.size() < max_errors) test.errors.push_back(std::move(error));
    }
  }

  /// `executed` is XCTest's own count of results, or 0 if it gives none.
  void end_run(std::uint64_t executed) {
    abandon_test(/*has_crashed=*/false);
    Run run = *std::exchange(run_, std::nullopt);
    Totals totals;
    bool has_flaky = false;
    for (auto& [name, test] : run.tests) {
      const bool is_flaky = test.has_recovered && !run.repeats_tests;
      has_flaky |= is_flaky;
      if (test.status == TestStatus::passed || is_flaky) {
        ++totals.passed;
      } else {
        ++(test.status == TestStatus::failed ? totals.failed : totals.skipped);
      }
      for (Failure& error : test.errors) {
        error.flaky = is_flaky;
        sink().fail_test(std::move(error));
      }
    }
    const bool lacks_results = executed > run.results;
    Ending ending{.shown = totals.failed, .may_hide_failures = lacks_results && run.has_failed};
    ending.cut_short = run.is_cut_short || !run.has_ended || ending.may_hide_failures;
    if (run.has_ended && !lacks_results) ending.totals = totals;
    // A suite is called failed for a test that passed on a retry.
    if (run.has_failed && !has_flaky) ending.outcome = Outcome::failed;
    sink().end_span(ending);
  }

  std::optional<Run> run_;
  std::optional<Running> running_;  // set only during a run
};

}  // namespace

Format xctest_format() {
  return {"xctest", Layer::runner, {"Test Case '", "Test case '"}, make_parser<XcTest>};
}

}  // namespace faultline
