// Python's unittest, and the runners built on it: Django's, nose and CPython's own. A failure is a
// ruled block; a line that merely starts with "FAIL:" is something a test printed.

#include "model/pattern.h"
#include "model/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/python_error.h"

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
    const bool follows_rule = line.number == rule_line_ + 1 && rule_line_ != 0;
    if (is_rule_of('=', text)) {
      rule_line_ = line.number;
    } else if (follows_rule &&
               (consume(text, "FAIL") || consume(text, "ERROR") ||
                consume(text, "UNEXPECTED SUCCESS")) &&
               contains(text, ": ")) {
      close_block();
      open_block(after(text, ": "), line);
    } else if (read_closing(text)) {
      return ran_ ? Next::listen : Next::sleep;
    } else if (block_) {
      if (!in_heading_) error_.read(text, line.number);
      in_heading_ = in_heading_ && !is_rule_of('-', text);
    } else {
      read_progress(line);
    }
    if (block_) return Next::hold;
    return rule_line_ == line.number || !running_.empty() || ran_ ? Next::listen : Next::sleep;
  }

  void finish() override {
    close_block();
    flush_named();
  }

 private:
  void read_progress(const Line& line) {
    static const Pattern start(R"(^\s*([\w.]+ \([\w.]+\))(?:$| ))");
    const std::string_view text = line.text;
    if (const auto found = contains(text, " (") ? start.find(text) : std::nullopt) {
      running_ = dotted_name((*found)[1]);
      lines_waited_ = 0;
      if (!run_start_) run_start_ = sink().mark();
    }
    if (running_.empty()) return;
    const std::size_t dots = text.rfind(" ... ");
    const std::string_view status = dots == npos ? text : text.substr(dots + 5);
    if (status == "ok") {
      sink().log().add_result(running_, TestStatus::passed);
    } else if (status.starts_with("skipped ") || status == "expected failure") {
      sink().log().add_result(running_, TestStatus::skipped);
    } else if (is_any_of(status, {"FAIL", "ERROR", "unexpected success"})) {
      Failure failure{.test = running_, .line = line.number};
      if (status == "unexpected success") {
        failure.message = {.text = std::string(status), .site = running_};
      }
      if (named_.size() < max_named) named_.push_back(std::move(failure));
    } else if (++lines_waited_ < max_lines_waited) {
      return;
    }
    running_.clear();
  }

  bool read_closing(std::string_view text) {
    static const Pattern ran(R"(^Ran (\d+) tests? in [\d.]+s$)");
    if (const auto found = text.starts_with("Ran ") ? ran.find(text) : std::nullopt) {
      finish();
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
    sink().log().recognise("unittest");
    sink().log().tally().add(totals,
                             std::max(std::exchange(blocks_, 0), std::exchange(flushed_, 0)));
    if (run_start_) sink().survive(*std::exchange(run_start_, std::nullopt));
    return true;
  }

  void open_block(std::string_view description, const Line& line) {
    sink().log().recognise("unittest");
    block_ = Failure{.test = dotted_name(description), .line = line.number};
    if (line.text.starts_with("UNEXPECTED")) {
      block_->message = {.text = "unexpected success", .site = block_->test};
    }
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
        error_.rerun().empty() ? "python -m unittest " + shell_quote(block_->test) : error_.rerun();
    sink().claim(block_start_);  // the same traceback, seen as a clue
    sink().fail_test(*std::exchange(block_, std::nullopt));
  }

  /// Tests that -v called failed, whether or not their blocks came.
  void flush_named() {
    flushed_ += named_.size();
    for (Failure& failure : std::exchange(named_, {})) sink().fail_test(std::move(failure));
  }

  static constexpr std::size_t max_named = 200'000;
  static constexpr int max_lines_waited = 200;

  std::string running_;
  int lines_waited_ = 0;
  std::vector<Failure> named_;
  std::optional<Mark> run_start_;
  std::optional<Failure> block_;
  Mark block_start_;
  PythonError error_;
  bool in_heading_ = false;
  LineNumber rule_line_ = 0;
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
