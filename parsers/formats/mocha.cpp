// Mocha, and Cypress, which runs it. A test is named by its suites and title, with spaces between.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/failure_list.h"
#include "parsers/errors/figures.h"
#include "parsers/errors/rerun.h"

namespace faultline {
namespace {

class Mocha final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern count(R"(^  (\d+) (passing|pending|failing)(?: \(\w+\))?$)");
    if (line.text.empty()) {
      if (!has_spaced_message_) loose_lines_left_ = 0;
      return next();
    }
    if (const auto found = count.find(line.text)) {
      read_count(to_number((*found)[1]).value_or(0), (*found)[2]);
    } else if (totals_ && !read_list(line) && !list_.is_open() && entries_ >= totals_->failed) {
      finish();
    }
    return next();
  }

  void finish() override {
    if (totals_) list_.end_run(*std::exchange(totals_, std::nullopt));
    title_.reset();
    entries_ = 0;
  }

 private:
  Next next() const {
    if (list_.is_open()) return Next::capture;
    return totals_ ? Next::read_on : Next::await_trigger;
  }

  void read_count(std::uint64_t count, std::string_view what) {
    if (what == "passing") {
      finish();
      totals_ = Totals{.passed = count};
      sink().begin_span({}, sink().mark_before());
    } else if (totals_) {
      (what == "failing" ? totals_->failed : totals_->skipped) = count;
    }
  }

  /// Reads a line of the closing list of failures. Returns false if the line is no part of the
  /// list.
  bool read_list(const Line& line) {
    constexpr std::size_t title_indent = 7;
    std::string_view text = line.text;
    // The number stands alone if the outermost suite has no title.
    if (entries_ < totals_->failed &&
        consume(text, concat({"  ", std::to_string(entries_ + 1), ")"}))) {
      list_.close();
      ++entries_;
      title_ = trim_left(text);
      return true;
    }
    if (title_ && indent_of(text) >= title_indent) {
      extend(*title_, " ", clip(trim(text), remainder_of(Message::max_bytes, title_->size())));
      return true;
    }
    if (title_) open_entry(*std::exchange(title_, std::nullopt), text);
    if (list_.is_open()) read_error(line);
    return list_.is_open();
  }

  void open_entry(std::string title, std::string_view headline) {
    if (title.ends_with(':')) title.pop_back();
    // Mocha leaves the rest of a suite out when one of its hooks fails.
    if (contains_any(title,
                     {"\"before all\" hook", "\"before each\" hook", "\"after each\" hook"})) {
      list_.cut_short();
    }
    list_.open(title, rerun_command("npx mocha --fgrep", title));
    // Only the first line of a message is indented.
    loose_lines_left_ = Message::max_lines;
    has_spaced_message_ = headline.ends_with(':');
  }

  void read_error(const Line& line) {
    static const Pattern frame(R"(^ +at (?:(.*?) ?\()?([^()\s]+):(\d+):\d+\)?$)");
    if (const auto found = frame.find(line.text)) {
      list_.add_frame((*found)[2], (*found)[3], (*found)[1]);
    } else if (indent_of(line.text) >= 2) {
      list_.add_text(line.text, line.number);
    } else if (!list_.has_frames() && loose_lines_left_ > 0) {
      --loose_lines_left_;
      list_.add_text(line.text, line.number);
    } else {
      list_.close();
    }
  }

  FailureList list_{sink()};
  std::optional<Totals> totals_;
  std::uint64_t entries_ = 0;
  std::optional<std::string> title_;  // set while an entry's title is being read
  bool has_spaced_message_ = false;   // the message may go on after a blank line
  std::size_t loose_lines_left_ = 0;
};

}  // namespace

Format mocha_format() { return {"mocha", Layer::runner, {" passing"}, make_parser<Mocha>}; }

}  // namespace faultline
