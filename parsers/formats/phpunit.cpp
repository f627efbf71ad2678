// PHPUnit. A test is named `Class::method`, and then its data set.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/failure_list.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

class Phpunit final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern heading(R"(^There (?:was|were) \d+ (.*?)s?:$)");
    static const Pattern summary(
        R"(^Tests: \d+, Assertions: \d+.*\.$|^OK \(\d+ tests?, \d+ assertions?\)$)");
    const std::string_view text = line.text;
    if (const auto found = heading.find(text)) {
      list_.close();
      // Risky, skipped and deprecated tests have such lists too.
      in_failures_ = is_any_of((*found)[1], {"failure", "error"});
      if (in_failures_ && !sink().has_span()) sink().begin_span({}, sink().mark_before());
    } else if (summary.matches(text)) {
      end_run(text);
    } else if (is_any_of(text, {"--", "FAILURES!", "ERRORS!", "FAILURES!!!"})) {
      list_.close();
      in_failures_ = false;
    } else if (in_failures_) {
      read_failures(line);
    }
    if (list_.is_open()) return Next::capture;
    return in_failures_ ? Next::read_on : Next::await_trigger;
  }

  void finish() override { list_.finish(); }

 private:
  void read_failures(const Line& line) {
    static const Pattern entry(
        R"(^\d+\) ((?:[\w\\]*\\)?(\w+::\w+)(?: with data set (?:#\d+|".*?"))?)(?: \(.*)?$)");
    static const Pattern frame(R"(^(\S+\.php):(\d+)$)");
    if (const auto name = entry.find(line.text)) {
      list_.open(std::string((*name)[1]), rerun_command("phpunit --filter", (*name)[2]));
    } else if (!list_.is_open()) {
      return;
    } else if (const auto place = frame.find(line.text)) {
      list_.add_frame((*place)[1], (*place)[2]);
    } else if (list_.has_frames()) {
      list_.close();
    } else {
      list_.add_text(line.text, line.number);
    }
  }

  void end_run(std::string_view text) {
    Totals totals{.failed = count_after(text, "Failures:"),
                  .errors = count_after(text, "Errors:"),
                  .skipped = count_after(text, "Skipped:") + count_after(text, "Incomplete:")};
    totals.passed = remainder_of(count_after(text, text.starts_with("OK") ? "(" : "Tests:"),
                                 totals.failed + totals.errors + totals.skipped);
    list_.end_run(totals);
    in_failures_ = false;
  }

  FailureList list_{sink()};
  bool in_failures_ = false;
};

}  // namespace

Format phpunit_format() {
  return {"phpunit",
          Layer::runner,
          {"There was ", "There were ", ", Assertions: ", "OK ("},
          make_parser<Phpunit>};
}

}  // namespace faultline
