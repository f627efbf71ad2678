// Minitest, as Rails runs it too. A test is named `Class#method`.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/failure_list.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Minitest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(R"(^ *(?:\d+\) )?(?:Failure|Error):$)");
    static const Pattern summary(
        R"(^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$)");
    const std::string_view text = line.text;
    if (list_.is_open()) {
      read_entry(line);
    } else if (std::exchange(expects_name_, false)) {
      read_name(text);
    } else if (text.ends_with(" s = .") || text.ends_with(" s = S")) {
      read_result(text);
    } else if (text.ends_with(" skips") && summary.matches(text)) {
      end_run(text);
    } else if (text.starts_with("Run options: ") && contains(text, "--seed ")) {
      sink().begin_span({});
    } else if (text == "Interrupted. Exiting...") {
      list_.cut_short();
    } else {
      expects_name_ = text.ends_with(':') && heading.matches(text);
    }
    if (list_.is_open()) return Next::capture;
    return expects_name_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override { list_.finish(); }

 private:
  void read_name(std::string_view text) {
    static const Pattern name(R"(^(\S.*?#\w.*?)(?: \[(\S+):(\d+)\])?:$)");
    const auto found = name.find(text);
    if (!found) return;
    list_.open(std::string((*found)[1]), "");
    file_ = (*found)[2];
    line_in_file_ = (*found)[3];
  }

  void read_entry(const Line& line) {
    static const Pattern frame(R"(^    (\S+):(\d+):in [`'](.*)'$)");
    if (line.text.empty()) {
      if (!file_.empty()) list_.add_frame(file_, line_in_file_);
      list_.close();
    } else if (const auto found = frame.find(line.text)) {
      list_.add_frame((*found)[1], (*found)[2], (*found)[3]);
    } else {
      list_.add_text(line.text, line.number);
    }
  }

  /// With --verbose: `Class#method = 0.01 s = .`
  void read_result(std::string_view text) {
    static const Pattern result(R"(^(\S.*#.*) = ([\d.]+) s = .$)");
    if (const auto found = result.find(text)) {
      const Duration duration = parse_seconds((*found)[2]);
      text.ends_with('S') ? sink().skip_test((*found)[1], duration)
                          : sink().pass_test((*found)[1], duration);
    }
  }

  void end_run(std::string_view text) {
    Totals totals{.failed = count_before(text, " failures"),
                  .errors = count_before(text, " errors"),
                  .skipped = count_before(text, " skips")};
    totals.passed = remainder_of(to_number(before(text, " ")).value_or(0),
                                 totals.failed + totals.errors + totals.skipped);
    list_.end_run(totals);
  }

  FailureList list_{sink()};
  bool expects_name_ = false;
  std::string file_;
  std::string line_in_file_;
};

}  // namespace

Format minitest_format() {
  return {"minitest",
          Layer::runner,
          {"Failure:", "Error:", " s = ", " assertions, ", "Run options: ", "Interrupted. Exiting"},
          make_parser<Minitest>};
}

}  // namespace faultline
