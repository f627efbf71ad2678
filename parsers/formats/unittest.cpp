// Python's unittest, and the runners built on it: Django's, nose and CPython's own. A failure is a
// ruled block; a line that merely starts with "FAIL:" is something a test printed.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/python_error.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

/// `module.Class.method`, from `method (module.Class)` or `method (module.Class.method)`.
std::string dotted_name(std::string_view description) {
  const std::string_view method = consume_until(description, " ");
  if (!consume(description, "(")) return std::string(method);
  const std::string_view owner = before(description, ")");
  if (owner.starts_with("unittest.loader.")) return std::string(method);  // it would not import
  if (owner.ends_with(concat({".", method})) || contains(owner, " ")) return std::string(owner);
  return concat({owner, ".", method});
}

bool is_rule_of(char rail, std::string_view text) {
  constexpr std::size_t rule_width = 70;
  return text.size() == rule_width && text.find_first_not_of(rail) == npos;
}

class Unittest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    std::string_view text = line.text;
    const bool follows_rule = std::exchange(is_at_rule_, false);
    if (is_rule_of('=', text)) {
      is_at_rule_ = true;
    } else if (follows_rule &&
               (consume(text, "FAIL") || consume(text, "ERROR") ||
                consume(text, "UNEXPECTED SUCCESS")) &&
               contains(text, ": ")) {
      close_block();
      open_block(after(text, ": "), line);
    } else if (read_closing(text)) {
      return ran_ ? Next::read_on : Next::await_trigger;
    } else if (block_) {
      if (!in_heading_) error_.read(text, line.number);
      in_heading_ = in_heading_ && !is_rule_of('-', text);
    } else {
      read_progress(line);
    }
    if (block_) return Next::capture;
    return is_at_rule_ || !running_.empty() || ran_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override {
    const bool has_begun = has_status_ || blocks_ > 0 || (!running_.empty() && has_dots_);
    close_block();
    flush_named();
    if (has_begun) end_cut_short(blame_running_test());
  }

 private:
  void read_progress(const Line& line) {
    static const Pattern start(R"(^\s*([\w.]+ \([\w.]+\)|test[\w-]+ \([\w.-]+\))(?:$| ))");
    const std::string_view text = line.text;
    if (const auto found = contains(text, " (") ? start.find(text) : std::nullopt) {
      // A subtest's line is indented.
      if (indent_of(text) == 0 && has_dots_ && blame_running_test()) {
        end_cut_short(/*has_blamed_test=*/true);
      }
      running_ = dotted_name((*found)[1]);
      running_since_ = sink().mark_before();
      has_dots_ = false;
      lines_waited_ = 0;
      if (!run_start_) run_start_ = sink().mark_before();
    }
    if (running_.empty()) return;
    const std::size_t dots = text.rfind(" ... ");
    has_dots_ = has_dots_ || dots != npos || text.ends_with(" ...");
    const std::string_view status = dots == npos ? text : text.substr(dots + 5);
    if (status == "ok") {
      begin_run();
      sink().pass_test(running_);
      ++passed_;
    } else if (status.starts_with("skipped ") || status == "expected failure") {
      sink().skip_test(running_);
    } else if (is_any_of(status, {"FAIL", "ERROR", "unexpected success"})) {
      Failure failure{.test = running_, .line = line.number};
      if (status == "unexpected success") {
        failure.message = {.text = std::string(status), .site = running_};
      }
      if (named_.size() < max_named) named_.push_back(std::move(failure));
    } else if (++lines_waited_ < max_lines_waited) {
      return;
    } else {
      return running_.clear();
    }
    has_status_ = true;
    running_.clear();
  }

  void begin_run() {
    if (!sink().has_span()) sink().begin_span({}, run_start_.value_or(sink().mark_before()));
  }

  /// True if the running test's output shows that its program died.
  bool blame_running_test() {
    if (running_.empty()) return false;
    std::vector<Clue> clues = sink().claim_all(running_since_);
    const auto death = std::ranges::find_if(
        clues, [](const Clue& clue) { return clue.is_death() && !clue.spares_test; });
    if (death == clues.end()) {
      for (Clue& clue : clues) sink().add(std::move(clue));
      return false;
    }
    Failure failure{.test = std::exchange(running_, {})};
    failure.rerun = rerun_command("python -m unittest", failure.test);
    explain(failure, *death);
    // The line starts with the test's name, which is no part of the error.
    if (const std::string text(after(failure.message.text, " ... ")); !text.empty()) {
      failure.message.text = text;
    }
    begin_run();
    sink().recognise();
    sink().fail_test(std::move(failure));
    return true;
  }

  void end_cut_short(bool has_blamed_test) {
    flush_named();
    begin_run();
    sink().end_span({.cut_short = true, .may_hide_failures = !has_blamed_test});
    reset_run();
  }

  void reset_run() {
    run_start_.reset();
    blocks_ = flushed_ = passed_ = 0;
    has_status_ = lacks_tests_ = false;
  }

  bool read_closing(std::string_view text) {
    static const Pattern ran(R"(^Ran (\d+) tests? in [\d.]+s$)");
    if (const auto found = text.starts_with("Ran ") ? ran.find(text) : std::nullopt) {
      close_block();
      flush_named();
      running_.clear();
      ran_ = to_number((*found)[1]);
      return true;
    }
    if (!ran_ || text.empty()) return false;
    const std::uint64_t count = *std::exchange(ran_, std::nullopt);
    if (!starts_with_any(text, {"OK", "FAILED"})) return false;
    const std::string counts = replace_all(text, "expected failures=", "expected=");
    Totals totals{.failed = count_after(counts, "failures=") + count_after(counts, "successes="),
                  .errors = count_after(counts, "errors="),
                  .skipped = count_after(counts, "skipped=")};
    totals.passed = remainder_of(
        count, totals.failed + totals.errors + totals.skipped + count_after(counts, "expected="));
    sink().recognise();
    if (run_start_) sink().mark_survived(*run_start_);
    begin_run();
    // If more passed than it ran, the others were those of a program that died without its totals.
    const bool follows_dead_run = passed_ > count;
    sink().end_span({.totals = totals,
                     .shown = std::max(blocks_, flushed_),
                     .cut_short = lacks_tests_ || follows_dead_run,
                     .may_hide_failures = follows_dead_run});
    reset_run();
    return true;
  }

  void open_block(std::string_view description, const Line& line) {
    sink().recognise();
    block_ = Failure{.test = dotted_name(description), .line = line.number};
    if (line.text.starts_with("UNEXPECTED")) {
      block_->message = {.text = "unexpected success", .site = block_->test};
    }
    // Such an error stands for a whole module or class, none of whose tests ran.
    lacks_tests_ = lacks_tests_ || contains(description, "unittest.loader.") ||
                   starts_with_any(description, {"setUpClass ", "setUpModule "});
    begin_run();
    block_start_ = sink().mark();
    in_heading_ = true;
    error_ = {};
    ++blocks_;
  }

  void close_block() {
    if (!block_) return;
    if (error_.line() != 0 && block_->message.text.empty()) {
      block_->message = error_.message();
      block_->line = error_.line();
    }
    block_->rerun =
        error_.rerun().empty() ? rerun_command("python -m unittest", block_->test) : error_.rerun();
    sink().claim(block_start_);  // the same traceback, seen as a clue
    sink().fail_test(*std::exchange(block_, std::nullopt));
  }

  /// Tests that -v called failed, whether or not their blocks came.
  void flush_named() {
    flushed_ += named_.size();
    if (!named_.empty()) begin_run();
    for (Failure& failure : std::exchange(named_, {})) sink().fail_test(std::move(failure));
  }

  static constexpr std::size_t max_named = 200'000;
  static constexpr int max_lines_waited = 200;

  std::string running_;
  Mark running_since_;
  bool has_dots_ = false;  // " ... " has followed the running test's name, so it is surely a test
  int lines_waited_ = 0;
  std::uint64_t passed_ = 0;  // tests that -v called ok
  bool has_status_ = false;
  bool lacks_tests_ = false;
  std::vector<Failure> named_;
  std::optional<Mark> run_start_;
  std::optional<Failure> block_;
  Mark block_start_;
  PythonError error_;
  bool in_heading_ = false;
  bool is_at_rule_ = false;
  std::optional<std::uint64_t> ran_;
  std::uint64_t blocks_ = 0;
  std::uint64_t flushed_ = 0;
};

}  // namespace

Format unittest_format() {
  return {
      "unittest",
      Layer::runner,
      {"======================================================================", ") ...", "Ran "},
      make_parser<Unittest>};
}

}  // namespace faultline
