// Mocha, and Cypress, which runs it. A test is named by its suites and title, with spaces between.

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/failure_list.h"
#include "parsers/errors/figures.h"

namespace faultline {
namespace {

class Mocha final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    static const Pattern count(R"(^  (\d+) (passing|pending|failing)(?: \(\w+\))?$)");
    if (line.text.empty()) return next();
    if (const auto found = count.find(line.text)) {
      read_count(to_number((*found)[1]).value_or(0), (*found)[2]);
    } else if (totals_ && !read_list(line) && !list_.is_open() && entries_ >= totals_->failed) {
      finish();
    }
    return next();
  }

  void finish() override {
    if (totals_) list_.end_run(*std::exchange(totals_, std::nullopt));
    title_.clear();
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
    if (entries_ < totals_->failed &&
        consume(text, concat({"  ", std::to_string(entries_ + 1), ") "}))) {
      list_.close();
      ++entries_;
      title_ = text;
      return true;
    }
    if (!title_.empty() && indent_of(text) >= title_indent) {
      extend(title_, " ", clip(trim(text), remainder_of(Message::max_bytes, title_.size())));
      return true;
    }
    if (!title_.empty()) open_entry(text);
    if (list_.is_open()) read_error(line);
    return list_.is_open();
  }

  void open_entry(std::string_view headline) {
    if (title_.ends_with(':')) title_.pop_back();
    // Mocha leaves the rest of a suite out when one of its hooks fails.
    if (contains_any(title_,
                     {"\"before all\" hook", "\"before each\" hook", "\"after each\" hook"})) {
      list_.cut_short();
    }
    list_.open(title_, "npx mocha --fgrep " + shell_quote(title_));
    title_.clear();
    // Only the first line of a message is indented.
    loose_lines_left_ = headline.ends_with(':') ? Message::max_lines : 0;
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
  std::string title_;
  std::size_t loose_lines_left_ = 0;
};

}  // namespace

Format mocha_format() { return {"mocha", Layer::runner, {" passing"}, make_parser<Mocha>}; }

}  // namespace faultline
