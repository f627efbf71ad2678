// pytest. Tests may run pytest themselves, so sessions nest. A session that starts inside another
// is only output, unless the outer one never ends: then it had died, and this was the next run.

#include <list>

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/formats/pytest_session.h"
#include "parsers/formats/pytest_sugar.h"

namespace faultline {
namespace {

using pytest::Session;

class Pytest final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    if (pytest::Sugar::is_header(line.text)) sugar_.emplace();
    if (!sugar_) return read_plain(line);
    const Next next = read_translated(sugar_->translate(line.text), line.number);
    if (sugar_->is_finished()) sugar_.reset();
    return next;
  }

  void finish() override {
    if (sugar_) read_translated(sugar_->finish(), last_line_);
    report_sessions();
  }

 private:
  static constexpr std::size_t max_sessions = 64;

  Next read_translated(const std::vector<std::string>& lines, LineNumber number) {
    Next next = Next::capture;
    last_line_ = number;
    for (const std::string& text : lines) {
      next = read_plain({.text = text, .raw = text, .number = number});
    }
    return next;
  }

  Next read_plain(const Line& line) {
    if (const std::size_t width = header_width(line.text); width != 0) {
      if (!open_.empty() && (!open_.front().is_certain() || open_.back().cannot_nest() ||
                             open_.size() + set_aside_.size() >= max_sessions)) {
        report_sessions();
      }
      open(width);
      return Next::capture;
    }
    if (open_.empty() || (open_.back().repeats_banner(line.text) && open_.size() < max_sessions)) {
      open(0);
    }
    open_.back().read(line);
    if (open_.back().is_finished()) close_innermost();
    if (open_.empty()) return Next::await_trigger;
    if (open_.front().is_certain()) return Next::capture;
    return contains(line.text, "::") ? Next::read_on : Next::await_trigger;
  }

  void report_sessions() {
    // A run whose output was captured is output whatever happens.
    while (open_.size() > 1 && std::prev(open_.end(), 2)->is_in_captured_output()) open_.pop_back();
    if (!open_.empty()) open_.splice(std::next(open_.begin()), set_aside_);
    for (Session& session : open_) session.report();
    open_.clear();
  }

  /// The width of the session's header on this line, or 0 if there is none. With -s a header may
  /// follow other text.
  static std::size_t header_width(std::string_view text) {
    if (!text.ends_with('=')) return 0;
    const std::size_t title = text.find("= test session starts =");
    if (title == npos) return 0;
    return text.size() - (text.find_last_not_of('=', title) + 1);
  }

  void open(std::size_t width) {
    const auto role = open_.empty() ? Session::Role::outermost : Session::Role::nested;
    open_.emplace_back(sink(), role, width);
  }

  void close_innermost() {
    if (open_.size() == 1) {
      set_aside_.clear();
      report_sessions();
    } else if (open_.size() == 2 && !open_.front().is_in_captured_output()) {
      set_aside_.splice(set_aside_.end(), open_, std::prev(open_.end()));
    } else {
      open_.pop_back();
    }
  }

  std::optional<pytest::Sugar> sugar_;
  LineNumber last_line_ = 0;
  std::list<Session> open_;       // outermost first
  std::list<Session> set_aside_;  // finished while the outermost was running a test
};

}  // namespace

Format pytest_format() {
  return {"pytest",
          Layer::runner,
          {"= test session starts =",
           "Test session starts (",
           "= FAILURES =",
           "= ERRORS =",
           "= RERUNS =",
           "= PASSES =",
           "test summary info =",
           ".py::",
           "_ test",
           "_ Test",
           "_ ERROR ",
           " passed in ",
           " failed in ",
           " passed, ",
           " failed, ",
           " error in ",
           " errors in ",
           " skipped in ",
           " deselected in ",
           " warning in ",
           " warnings in ",
           "no tests ran in",
           "INTERNALERROR>"},
          make_parser<Pytest>};
}

}  // namespace faultline
