// The spec reporter of `node --test`. A test is named `Suite > title`, as in its TAP. The tree of
// results gives a failed test's suites, and the closing list its error.

#include <map>

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/stack_error.h"

namespace faultline {
namespace {

class NodeTest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (line.text.empty()) return next();
    if (line.text.starts_with("ℹ ")) {
      read_count(line.text);
    } else if (line.text == "✖ failing tests:") {
      close_error();
      begin_run();
      run_->in_list = true;
    } else if (!read_result(line) && run_) {
      read_other(line);
    }
    return next();
  }

  void finish() override {
    if (!run_) return;
    close_error();
    Run run = *std::exchange(run_, std::nullopt);
    Ending ending{.cut_short = !run.totals};
    std::uint64_t cancelled = 0;
    for (Failed& failed : run.failed) {
      const std::string_view headline = failed.failure.message.headline();
      // A parent with no error of its own only repeats its subtests' failures.
      if (failed.is_parent && headline.empty() && failed.has_failed_subtest) continue;
      if (failed.depth > 0 && contains(headline, "did not finish before its parent")) {
        ++cancelled;
        continue;
      }
      if (headline == "'test failed'") {
        ending.cut_short = true;
        explain_dead_file(failed);
      }
      sink().fail_test(std::move(failed.failure));
      ++ending.shown;
    }
    ending.cut_short |= cancelled > 0;
    if (run.totals) {
      ending.totals = run.totals;
      ending.totals->failed = ending.shown + remainder_of(run.totals->failed, run.failed.size());
      ending.totals->skipped += cancelled;
      if (run.totals->failed > 0) ending.outcome = Outcome::failed;
      if (run.failed.empty() && run.totals->failed == 0) sink().mark_survived(run.start);
    }
    sink().end_span(ending);
  }

 private:
  static constexpr std::size_t suite_indent = 2;
  static constexpr std::size_t min_time_decimals = 3;
  static constexpr std::size_t max_depth = 32;
  static constexpr std::size_t max_failures = 100'000;

  struct Failed {
    Failure failure;
    std::size_t depth = 0;
    bool is_parent = false;
    bool has_failed_subtest = false;
    /// The clearest error that was printed since the result before it.
    std::optional<Clue> printed_error;
  };

  struct Run {
    Mark start;
    std::optional<Totals> totals;
    bool in_list = false;
    std::vector<Failed> failed;
    /// By title, the indices in `failed` that the closing list has not come to yet.
    std::multimap<std::string, std::size_t, std::less<>> unlisted;
  };

  /// The error that is being read. That of a TODO test has no index.
  struct OpenError {
    std::optional<std::size_t> index;
    std::size_t indent = 0;
    Mark start;
    StackError stack;
  };

  /// Node.js says only `test failed` of a file whose process ended before its tests did.
  static void explain_dead_file(Failed& file) {
    file.failure.message.site = file.failure.test;
    file.failure.confidence = Confidence::low;
    if (!file.printed_error) return;
    file.failure.message = {};
    explain(file.failure, *file.printed_error);
  }

  Next next() const {
    if (error_) return Next::capture;
    return run_ ? Next::read_on : Next::await_trigger;
  }

  void begin_run() {
    if (run_) return;
    sink().recognise();
    sink().begin_span({}, sink().mark_before());
    run_ = Run{.start = sink().mark_before()};
    last_result_ = run_->start;
  }

  void read_count(std::string_view text) {
    static const Pattern count(R"(^ℹ (tests|pass|fail|cancelled|skipped|todo) (\d+)$)");
    close_error();
    const auto found = count.find(text);
    if (!found) return;
    const std::string_view what = (*found)[1];
    const std::uint64_t number = to_number((*found)[2]).value_or(0);
    if (what == "tests") {
      if (run_ && run_->totals) finish();
      begin_run();
      run_->totals.emplace();
    }
    if (!run_ || !run_->totals) return;
    if (what == "pass") run_->totals->passed = number;
    if (is_any_of(what, {"fail", "cancelled"})) run_->totals->failed += number;
    if (is_any_of(what, {"skipped", "todo"})) run_->totals->skipped += number;
  }

  /// Returns false if the line is neither a suite's heading nor a result.
  bool read_result(const Line& line) {
    static const Pattern result(R"(^ *([▶✔✖﹣⚠]) (.+?)(?: \(([\d.]+)ms\)( # .*)?)?$)");
    if (!starts_with_any(trim_left(line.text), {"▶", "✔", "✖", "﹣", "⚠"})) return false;
    const auto found = result.find(line.text);
    if (!found) return false;
    const std::string_view symbol = (*found)[1];
    const std::string_view title = (*found)[2];
    const std::string_view time = (*found)[3];
    const std::size_t depth = std::min(indent_of(line.text) / suite_indent, max_depth);
    const bool is_heading = symbol == "▶" && time.empty();
    // Other programs use these symbols too, but do not time their work in microseconds.
    const bool is_precise = after(time, ".").size() >= min_time_decimals;
    const bool fits_run = run_ && (!time.empty() || depth > 0 || run_->in_list);
    if (!is_heading && !is_precise && !fits_run) return false;
    close_error();
    if (run_ && run_->totals && (!run_->in_list || symbol != "✖") && symbol != "⚠") finish();
    const bool is_parent = depth < suites_.size() && suites_[depth] == title;
    suites_.resize(std::min(depth, suites_.size()));
    if (is_heading) {
      suites_.emplace_back(title);
      return true;
    }
    begin_run();
    Failed test{.failure = {.test = joined(suites_, " > "),
                            .line = line.number,
                            .duration = parse_milliseconds(time)},
                .depth = depth,
                .is_parent = is_parent};
    extend(test.failure.test, " > ", title);
    report(symbol, /*has_directive=*/!(*found)[4].empty(), title, std::move(test));
    return true;
  }

  void report(std::string_view symbol, bool has_directive, std::string_view title, Failed test) {
    const std::size_t indent = test.depth * suite_indent;
    if (has_directive || symbol == "﹣") {
      if (!run_->in_list) sink().skip_test(test.failure.test);
      error_ = OpenError{.indent = indent, .start = sink().mark_before()};
    } else if (symbol == "✖") {
      error_ = OpenError{index_of(title, std::move(test)), indent, sink().mark_before()};
    } else if (symbol == "✔" && !test.is_parent) {
      sink().pass_test(test.failure.test, test.failure.duration);
    }
    last_result_ = sink().mark();
  }

  /// Finds a listed test in the tree, or adds a test to the failed ones. Empty past the limit.
  std::optional<std::size_t> index_of(std::string_view title, Failed test) {
    std::vector<Failed>& failed = run_->failed;
    // The list has tests in the tree's order, and leaves out parents without an error of their own.
    const auto [first, last] = run_->unlisted.equal_range(title);
    if (run_->in_list && first != last) return run_->unlisted.extract(first).mapped();
    if (failed.size() >= max_failures) return std::nullopt;
    test.has_failed_subtest = !failed.empty() && failed.back().depth > test.depth;
    test.printed_error = sink().claim(last_result_);
    if (!run_->in_list) run_->unlisted.emplace(title, failed.size());
    failed.push_back(std::move(test));
    return failed.size() - 1;
  }

  void read_other(const Line& line) {
    if (error_ && indent_of(line.text) > error_->indent) {
      // An error's own properties open a brace at the end of its last frame.
      std::string_view text = line.text;
      if (trim_left(text).starts_with("at ")) consume_suffix(text, " {");
      return error_->stack.read(text, line.number);
    }
    close_error();
    if (run_->totals && !line.text.starts_with("test at ")) finish();
  }

  void close_error() {
    if (!error_) return;
    const OpenError error = *std::exchange(error_, std::nullopt);
    sink().claim(error.start);
    if (!error.index || error.stack.empty()) return;
    Failure& failure = run_->failed[*error.index].failure;
    if (!failure.message.text.empty()) return;
    failure.message = error.stack.message();
    failure.line = error.stack.line();
    if (contains(failure.message.headline(), "test timed out after")) failure.kind = Kind::timeout;
  }

  std::vector<std::string> suites_;
  std::optional<Run> run_;
  std::optional<OpenError> error_;  // set only during a run
  Mark last_result_;
};

}  // namespace

Format node_test_format() {
  return {"node-test", Layer::runner, {"▶ ", "✔ ", "✖ ", "﹣ ", "ℹ tests "}, make_parser<NodeTest>};
}

}  // namespace faultline
