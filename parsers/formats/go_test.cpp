// go test, with and without -v. A test's package is named only after all its tests.

#include <map>
#include <vector>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

class GoTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern turn(R"(^=== (?:RUN|CONT|NAME) +(\S+))");
    static const Pattern result(R"(^\s*--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\))");
    static const Pattern package(R"(^(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\)|(\[\w+ failed\])))");
    const std::string_view text = line.text;
    if (const auto started = text.starts_with("=== ") ? turn.find(text) : std::nullopt) {
      select((*started)[1]);
      latest_turn_ = sink().mark();
    } else if (const auto ended = contains(text, "--- ") ? result.find(text) : std::nullopt) {
      select((*ended)[2]);
      // With -count, one failure among a test's runs fails it.
      if (current_->status != "FAIL") current_->status = (*ended)[1];
      if (current_->status != "FAIL") current_->earlier = {};
      current_->failure.duration = parse_seconds((*ended)[3]);
      if (current_->failure.line == 0) current_->failure.line = line.number;
      current_->ran_failed_suite = std::exchange(has_failed_suite_, false);
      in_suite_ = false;
    } else if (starts_with_any(text, {"Running Suite: ", "SUCCESS! -", "FAIL! -"})) {
      in_suite_ = text.starts_with("Running");
      has_failed_suite_ = text.starts_with("FAIL") && contains(text, " -- ");
      return Next::read_on;
    } else if (const auto last =
                   starts_with_any(text, {"ok", "FAIL"}) ? package.find(text) : std::nullopt) {
      const bool was_built = (*last)[3].empty();
      if (was_built) {
        end_package((*last)[2], (*last)[1] == "ok");
      } else {
        leave_out_package((*last)[2]);
      }
    } else if (is_any_of(text, {"PASS", "FAIL"})) {
      has_verdict_ = !tests_.empty();
    } else if (has_verdict_ && !starts_with_any(text, {"exit status ", "coverage: "}) &&
               ++lines_after_verdict_ > max_lines_after_verdict) {
      end_package("", /*passed=*/false);  // a test binary that is run by itself names no package
    } else if (current_ != nullptr && !in_suite_) {
      read_output(line);
    }
    if (tests_.empty()) return Next::await_trigger;
    return has_verdict_ || in_suite_ ? Next::read_on : Next::capture;
  }

  void finish() override {
    if (!tests_.empty()) end_package("", /*passed=*/false);
  }

 private:
  struct Test {
    Failure failure;
    std::string status;  // empty while it runs
    bool in_message = false;
    /// Whether it ran a Ginkgo suite that failed. That format reports the suite's failures.
    bool ran_failed_suite = false;
    /// What it logged before `failure`, such as the earlier rows of a table.
    std::vector<Failure> earlier;
  };

  static constexpr int max_lines_after_verdict = 50;
  static constexpr std::size_t max_earlier_messages = 200;

  void select(std::string_view name) {
    constexpr std::size_t max_tests = 200'000;
    if (has_verdict_) end_package("", /*passed=*/false);
    if (tests_.empty()) start_ = latest_turn_ = sink().mark();
    if (tests_.size() < max_tests) current_ = &tests_[std::string(name)];
  }

  void read_output(const Line& line) {
    static const Pattern logged(R"(^\s+(\S+\.go:\d+):\s*(.*))");
    Failure& failure = current_->failure;
    if (const auto found = contains(line.text, ".go:") ? logged.find(line.text) : std::nullopt) {
      // t.Log looks like t.Error, and the last thing that a test says is most often its failure.
      if (!failure.message.text.empty() && current_->earlier.size() < max_earlier_messages) {
        current_->earlier.push_back({.line = failure.line, .message = std::move(failure.message)});
      }
      failure.message = {.location = std::string((*found)[1]),
                         .site = std::string(before((*found)[1], ":"))};
      failure.message.append((*found)[2]);
      failure.line = line.number;
      current_->in_message = true;
    } else if (current_->in_message && indent_of(line.text) > 0) {
      std::string_view text = trim(line.text);
      if (text.starts_with("Error Trace:")) return;
      if (failure.message.text.empty()) failure.line = line.number;
      failure.message.append(consume(text, "Error:") ? trim(text) : text);
    } else {
      current_->in_message = false;
    }
  }

  bool has_failing_subtest(const std::string& name) const {
    for (auto next = tests_.lower_bound(name + "/");
         next != tests_.end() && next->first.starts_with(name + "/"); ++next) {
      if (is_any_of(next->second.status, {"FAIL", ""})) return true;
    }
    return false;
  }

  /// `ending` is the clearest error since the last test started.
  void fail(Test& test, const std::optional<Clue>& ending) {
    if (test.status.empty()) test.failure.message = {};
    const bool was_last = test.status.empty() || &test == current_;
    if (was_last && ending && ending->strength >= Strength::error) explain(test.failure, *ending);
    has_blamed_crash_ = has_blamed_crash_ || (ending && test.failure.line == ending->line);
    sink().fail_test(test.failure);
    for (Failure& earlier : test.earlier) {
      earlier.test = test.failure.test;
      sink().fail_test(std::move(earlier));
    }
  }

  /// Reports a package that did not build. Its compiler's errors come earlier, and may be among
  /// those of other packages.
  void leave_out_package(std::string_view package) {
    sink().recognise();
    sink().begin_span({.name = std::string(package)});
    sink().add(make_clue(concat({"FAIL ", package, " [build failed]"}), /*line=*/0,
                         Strength::status, Kind::build, "go-test"));
    sink().end_span({.cut_short = true});
  }

  void report_result(const std::string& id, std::string_view status, Duration duration) {
    if (status == "PASS") {
      sink().pass_test(id, duration);
    } else {
      sink().skip_test(id, duration);
    }
  }

  static std::string rerun_of(const std::string& name, std::string_view package) {
    return rerun_command("go test -run " + shell_quote("^" + name + "$"),
                         package.empty() ? "./..." : package);
  }

  void end_package(std::string_view package, bool passed) {
    sink().recognise();
    // Without -v, a package that fails outside its tests has only the output since the last one.
    sink().begin_span({}, tests_.empty() ? last_end_.value_or(sink().mark_before()) : start_);
    // A panic ends the package, so it is the last test's; earlier errors were other tests' output.
    std::optional<Clue> clue = tests_.empty() ? std::nullopt : sink().claim(latest_turn_);
    if (!tests_.empty()) sink().claim(start_);
    const bool was_stopped = clue && clue->is_death();
    bool any_failed = false;
    bool is_unfinished = false;
    bool has_failed_suite = false;
    for (auto& [name, test] : tests_) {
      is_unfinished = is_unfinished || test.status.empty();
      const std::string id = package.empty() ? name : concat({package, ".", name});
      if (is_any_of(test.status, {"PASS", "SKIP"})) {
        report_result(id, test.status, test.failure.duration);
      } else if (test.ran_failed_suite && test.failure.message.text.empty()) {
        has_failed_suite = true;
      } else if ((test.status == "FAIL" || was_stopped) && !has_failing_subtest(name)) {
        test.failure.test = id;
        test.failure.rerun = rerun_of(name, package);
        fail(test, clue);
        any_failed = true;
      }
    }
    const bool is_explained = any_failed || has_failed_suite;
    if (clue && !passed && (!is_explained || (was_stopped && !has_blamed_crash_))) {
      clue->after_tests = is_explained;
      sink().add(*std::move(clue));
    }
    Ending ending{.cut_short = !passed && (was_stopped || is_unfinished ||
                                           (package.empty() && !has_verdict_))};
    if (!package.empty() && (any_failed || !has_failed_suite)) {
      ending.outcome = passed ? Outcome::passed : Outcome::failed;
    }
    if (ending.outcome == Outcome::failed && !any_failed) {
      sink().add(make_clue(concat({"FAIL ", package}), 0, Strength::status, Kind::test, "go-test"));
    }
    sink().end_span(ending);
    last_end_ = sink().mark();
    has_verdict_ = has_blamed_crash_ = in_suite_ = has_failed_suite_ = false;
    lines_after_verdict_ = 0;
    tests_.clear();
    current_ = nullptr;
  }

  std::map<std::string, Test> tests_;
  Test* current_ = nullptr;
  Mark start_;
  Mark latest_turn_;
  std::optional<Mark> last_end_;
  bool has_verdict_ = false;  // the program has printed its own PASS or FAIL
  int lines_after_verdict_ = 0;
  bool has_blamed_crash_ = false;
  bool in_suite_ = false;  // a Ginkgo suite is running, whose lines its own format must see
  bool has_failed_suite_ = false;
};

}  // namespace

Format go_test_format() {
  return {"go-test",
          Layer::runner,
          {"=== RUN ", "--- FAIL: ", "--- PASS: ", "--- SKIP: ", "ok  \t", "FAIL\t", "FAIL! -"},
          make_parser<GoTest>};
}

}  // namespace faultline
