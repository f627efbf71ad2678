// RSpec. A test is named by its full description.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/failure_list.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

class Rspec final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    const std::string_view text = line.text;
    if (!text.empty() && indent_of(text) == 0 && !continues_message(text)) {
      read_heading(text);
    } else if (section_ == Section::failures) {
      read_failures(line);
    }
    if (list_.is_open()) return Next::capture;
    return section_ == Section::none ? Next::await_trigger : Next::read_on;
  }

  void finish() override { list_.finish(); }

 private:
  enum class Section : std::uint8_t { none, pending, failures };

  /// Whether an unindented line belongs to the open failure, as an exception's own lines may.
  bool continues_message(std::string_view text) {
    return list_.is_open() && !list_.has_frames() && !text.starts_with("Finished in ") &&
           ++loose_lines_ < Message::max_lines;
  }

  void read_heading(std::string_view text) {
    static const Pattern summary(
        R"(^\d+ examples?, \d+ failures?(?:, \d+ pending)?(, \d+ errors? occurred outside of examples)?$)");
    list_.close();
    if (section_ == Section::pending) sink().claim(section_start_);  // those are meant to fail
    section_start_ = sink().mark();
    section_ = Section::none;
    if (text == "Failures:") section_ = Section::failures;
    if (text.starts_with("Pending: (Failures listed")) section_ = Section::pending;
    // parallel_tests adds up its processes in a line of the same form.
    const bool follows_time = std::exchange(has_finished_, text.starts_with("Finished in "));
    const auto found = follows_time ? summary.find(text) : std::nullopt;
    if (!found) return;
    const bool has_outside_error = !(*found)[1].empty();
    if (has_outside_error) {
      list_.cut_short();
      sink().add(make_clue(text, 0, Strength::status, Kind::test, "rspec"));
    } else if (text.starts_with("0 ")) {
      return;
    }
    const std::uint64_t failed = count_before(text, " failure");
    const std::uint64_t skipped = count_before(text, " pending");
    list_.end_run({.passed = remainder_of(count_before(text, " example"), failed + skipped),
                   .failed = failed,
                   .skipped = skipped});
  }

  void read_failures(const Line& line) {
    static const Pattern entry(R"(^  \d+\) (.+))");
    static const Pattern frame(R"(^ +# (\S+):(\d+)(?::in [`'](.*)')?$)");
    static const Pattern source(R"(^ +(?:\d+\.\d+\) )?Failure/Error:( .*)?$)");
    static const Pattern aggregate(R"(^ +Got \d+ failures?.*:$)");
    if (const auto name = entry.find(line.text)) {
      title_ = (*name)[1];
      return list_.close();
    }
    // Other tools have such a heading and numbers too.
    const auto quoted = source.find(line.text);
    if (!title_.empty() && (quoted || aggregate.matches(line.text))) {
      list_.open(title_, rerun_command("rspec -e", title_));
      title_.clear();
      loose_lines_ = 0;
      in_source_ = quoted && (*quoted)[1].empty();
    } else if (quoted || line.text.empty()) {
      in_source_ = quoted && (*quoted)[1].empty();
    } else if (const auto place = list_.is_open() ? frame.find(line.text) : std::nullopt) {
      list_.add_frame((*place)[1], (*place)[2], (*place)[3]);
    } else if (list_.is_open() && !in_source_) {
      list_.add_text(line.text, line.number);
    }
  }

  FailureList list_{sink()};
  Section section_ = Section::none;
  Mark section_start_;
  bool has_finished_ = false;
  std::string title_;
  bool in_source_ = false;  // of a failed statement that takes several lines
  std::size_t loose_lines_ = 0;
};

}  // namespace

Format rspec_format() {
  return {"rspec",
          Layer::runner,
          {"Failures:", "Pending: (", "Finished in ", " example, ", " examples, "},
          make_parser<Rspec>};
}

}  // namespace faultline
