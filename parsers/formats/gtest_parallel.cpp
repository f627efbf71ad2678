// gtest-parallel, which runs each test in a process of its own. A progress line names a test that
// has ended, and its output follows only if it failed. Only the closing lists name the programs,
// show that retries were on, and name the tests that were interrupted.

#include <map>
#include <set>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class GtestParallel final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern start(R"(^\[0/(\d+)\] Running tests\.\.\.$)");
    if (const auto found = start.find(line.text)) {
      finish();
      sink().recognise();
      sink().begin_span({});
      run_ = Run{.planned = to_number((*found)[1]).value_or(0)};
      return Next::capture;
    }
    if (!run_) return Next::await_trigger;
    if (read_progress(line) || read_lists(line)) return Next::capture;
    if (!test_.empty()) {
      has_output_ = has_output_ || contains_any(line.text, {"Running main() from ", "[ RUN ",
                                                            "Note: Google Test filter"});
      // Without output the test has passed, and may have been the last.
      if (has_output_ || run_->results < run_->planned) return Next::read_on;
    }
    // After a failure there may be retries, and there are always the lists.
    if (run_->is_listing || (run_->results >= run_->planned && run_->failed.empty())) finish();
    return run_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    if (!run_) return;
    end_test();
    const Run run = *std::exchange(run_, std::nullopt);
    const std::uint64_t flaky = mark_retries(run);
    const std::uint64_t failed = remainder_of(run.failed_tests(), flaky);
    const std::uint64_t ran =
        std::min<std::uint64_t>(run.results - (run.has_retries ? run.repeats : 0), run.planned);
    const bool has_ended = run.is_listing || (ran == run.planned && run.failed.empty());
    Ending ending{.cut_short = !has_ended || ran < run.planned, .planned = run.planned, .ran = ran};
    if (has_ended) {
      ending.totals = {.passed = remainder_of(ran, failed), .failed = failed};
      ending.shown = failed;
    }
    sink().end_span(ending);
  }

 private:
  static constexpr std::size_t max_tests = 200'000;

  struct Run {
    std::uint64_t planned = 0;
    std::uint64_t results = 0;
    /// Results of a name that had failed before.
    std::uint64_t repeats = 0;
    /// The names that have failed, and whether the last result of each was a pass.
    std::map<std::string, bool> failed;
    /// The program and test of each line of the lists, and how many lines there are.
    std::set<std::string> listed;
    std::uint64_t listed_attempts = 0;
    bool is_listing = false;
    bool has_retries = false;

    std::uint64_t failed_tests() const { return std::max(listed.size(), failed.size()); }
  };

  bool read_progress(const Line& line) {
    static const Pattern result(R"(^\[\d+/\d+\] (\S+) \((\d+) ms\)$)");
    static const Pattern exit(
        R"(^\[\d+/\d+\] \S+ returned(?:/aborted)? with exit code (-?\d+) \(\d+ ms\)$)");
    if (const auto found = result.find(line.text)) {
      end_test();
      test_ = (*found)[1];
      duration_ = std::chrono::milliseconds(to_number<std::uint32_t>((*found)[2]).value_or(0));
      ++run_->results;
      // A retry's errors are no further errors of the test, so each attempt has a span.
      const bool is_repeat = run_->failed.contains(test_);
      run_->repeats += is_repeat ? 1 : 0;
      sink().begin_span(
          {.name = test_, .attempt = is_repeat ? Span::Attempt::unproven : Span::Attempt::first});
      output_ = sink().mark();
    } else if (const auto ended = test_.empty() ? std::nullopt : exit.find(line.text)) {
      const bool is_signal = (*ended)[1].starts_with('-');
      fail(make_clue(after(line.text, "] "), line.number,
                     is_signal ? Strength::vague : Strength::status,
                     is_signal ? Kind::crash : Kind::other, "gtest-parallel"));
    } else if (!test_.empty() && line.text.starts_with("[  TIMEOUT ] ")) {
      fail(make_clue(line.text, line.number, Strength::fatal, Kind::timeout, "gtest-parallel"));
    } else {
      return false;
    }
    return true;
  }

  bool read_lists(const Line& line) {
    static const Pattern heading(R"(^(FAILED|INTERRUPTED|TIMED OUT) TESTS \(\d+/\d+\):$)");
    static const Pattern entry(R"(^ *(\d+ ms|Interrupted): (\S+ (\S+))( \(try #\d+\))?$)");
    if (heading.matches(line.text)) {
      end_test();
      return run_->is_listing = true;
    }
    const auto found = run_->is_listing ? entry.find(line.text) : std::nullopt;
    if (!found) return false;
    if (run_->listed.size() < max_tests) run_->listed.emplace((*found)[2]);
    ++run_->listed_attempts;
    run_->has_retries = run_->has_retries || !(*found)[4].empty();
    const std::string name((*found)[3]);
    if ((*found)[1] == "Interrupted") {
      ++run_->results;
      sink().fail_test({.test = name,
                        .kind = Kind::timeout,
                        .message = {.text = "Interrupted before it ended", .site = name}});
    } else if (!run_->failed.contains(name)) {
      sink().fail_test({.test = name});
    }
    return true;
  }

  void fail(Clue ending) {
    sink().add(std::move(ending));
    sink().end_output();
    if (!sink().holds_failure()) sink().fail_test({.test = test_, .duration = duration_}, output_);
    sink().end_span({Outcome::failed});
    if (run_->failed.size() < max_tests) run_->failed[test_] = false;
    test_.clear();
    has_output_ = false;
  }

  /// A test whose exit code is not reported has passed, unless the log ends in its output.
  void end_test() {
    if (test_.empty()) return;
    if (!has_output_) {
      sink().pass_test(test_, duration_);
      if (const auto known = run_->failed.find(test_); known != run_->failed.end()) {
        known->second = true;
      }
    }
    sink().end_span({has_output_ ? Outcome::unknown : Outcome::passed});
    test_.clear();
    has_output_ = false;
  }

  /// A pass may be that of another program's test with the same name. Every failed attempt but a
  /// test's last is retried, so the counts show how many failed for good. Returns how many did not.
  std::uint64_t mark_retries(const Run& run) {
    const std::uint64_t retries = remainder_of(run.results, run.planned);
    const std::uint64_t failed_for_good = remainder_of(run.listed_attempts, retries);
    const auto passed = static_cast<std::uint64_t>(
        std::ranges::count_if(run.failed, [](const auto& test) { return test.second; }));
    if (!run.has_retries || run.listed.size() != run.failed.size() ||
        run.failed.size() - passed < failed_for_good) {
      return 0;
    }
    for (const auto& [name, has_passed] : run.failed) {
      if (has_passed) sink().pass_retry(name);
    }
    return passed;
  }

  std::optional<Run> run_;
  std::string test_;  // the test whose output may follow
  Duration duration_;
  Mark output_;
  bool has_output_ = false;
};

}  // namespace

Format gtest_parallel_format() {
  return {"gtest-parallel", Layer::driver, {"] Running tests..."}, make_parser<GtestParallel>};
}

}  // namespace faultline
