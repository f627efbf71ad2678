// Catch2's console reporter, versions 2 and 3. A test's name stands between two rules of dashes,
// with its sections indented below it.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

class Catch2 final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern failed(R"(^(\S.*?)[:(](\d+)\)?: FAILED:$)");
    const std::string_view text = line.text;
    if (is_rule_of('-', text)) {
      end_assertion();
      state_ = state_ == State::sections ? State::between : State::name;
    } else if (state_ == State::name) {
      test_ = text;
      state_ = State::sections;
    } else if (const auto found = text.ends_with(": FAILED:") ? failed.find(text) : std::nullopt) {
      end_assertion();
      open((*found)[1], (*found)[2]);
    } else if (failure_ && !text.empty()) {
      read_assertion(line);
    } else {
      end_assertion();
      if (state_ == State::sections && indent_of(text) == 0) state_ = State::between;
      read_totals(text);
    }
    if (failure_) return Next::capture;
    return state_ == State::between ? Next::await_trigger : Next::read_on;
  }

  void finish() override {
    end_assertion();
    if (failed_ > 0) sink().end_span({.cut_short = true});
  }

 private:
  enum class State : std::uint8_t { between, name, sections };

  void end_assertion() {
    if (!failure_) return;
    Message& message = failure_->message;
    // A crash or an exception is pinned on the last assertion that ran, which is not at fault.
    const bool has_reason = contains(message.text, "due to ");
    message.gist = replace_all(
        has_reason ? after(message.text, "due to ") : before(message.text, "with expansion:"), "\n",
        " ");
    if (contains(message.text, "fatal error condition")) {
      failure_->kind = Kind::crash;
      has_crashed_ = true;
    }
    sink().fail_test(*std::exchange(failure_, std::nullopt));
  }

  static bool is_rule_of(char rail, std::string_view text) {
    constexpr std::size_t rule_width = 79;
    return text.size() == rule_width && text.find_first_not_of(rail) == npos;
  }

  void open(std::string_view file, std::string_view number) {
    if (test_.empty()) return;
    sink().recognise();
    if (!sink().has_span()) sink().begin_span({});
    failure_ = Failure{.test = test_, .rerun = rerun_command("<test binary>", test_)};
    failure_->message.location = concat({file, ":", number});
    failure_->message.site = concat({file_name_of(file), "\n", test_});
    ++failed_;
  }

  void read_assertion(const Line& line) {
    if (contains(line.text, "{Unknown expression after the reported line}")) return;
    if (failure_->line == 0) failure_->line = line.number;
    failure_->message.append(failure_->message.text.empty() ? trim(line.text) : line.text);
  }

  void read_totals(std::string_view text) {
    Totals totals;
    if (text.starts_with("All tests passed (")) {
      totals.passed = count_before(text, " test case");
    } else if (text.starts_with("test cases: ")) {
      totals = {.passed = count_before(text, " passed"),
                .failed = count_before(text, " failed"),
                .skipped = count_before(text, " skipped")};
      if (text.ends_with(" failed as expected") && text.find(" failed") == text.rfind(" failed")) {
        totals.failed = 0;
      }
    } else {
      return;
    }
    sink().recognise();
    sink().end_span({.totals = totals,
                     .shown = std::exchange(failed_, 0),
                     .cut_short = std::exchange(has_crashed_, false)});
  }

  State state_ = State::between;
  std::string test_;
  std::optional<Failure> failure_;
  std::uint64_t failed_ = 0;
  bool has_crashed_ = false;
};

}  // namespace

Format catch2_format() {
  return {"catch2",
          Layer::runner,
          {"-------------------------------------------------------------------------------",
           ": FAILED:", "All tests passed (", "test cases: "},
          make_parser<Catch2>};
}

}  // namespace faultline
