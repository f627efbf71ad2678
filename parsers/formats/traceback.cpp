// A Python traceback, wherever it is printed. A chain of exceptions is one clue.

#include "base/text.h"
#include "parsers/core/parser.h"
#include "parsers/errors/python_error.h"

namespace faultline {
namespace {

class Traceback final : public Parser {
 public:
  using Parser::Parser;

  Next read(const Line& line) override {
    const std::string_view text = line.text;
    const bool is_conftest = text.starts_with("ImportError while loading conftest");
    const bool is_of_group = error_ && (PythonError::is_of_group(without_margin(text)) &&
                                        (error_->is_in_group() || contains(text, "+-+--")));
    if (is_of_group) return read_group(without_margin(text), line);
    if (is_conftest || text.ends_with("Traceback (most recent call last):")) {
      if (!error_ || error_->has_exception()) {
        error_.emplace();
        start_ = sink().mark();
      }
      // Build tools indent a child's traceback, or put a tag before each line.
      const std::size_t at = is_conftest ? 0 : text.rfind("Traceback");
      margin_ = text.substr(0, std::min(at, text.find("  + Exception Group")));
      strength_ = is_conftest ? Strength::fatal : Strength::error;
    }
    if (!error_) return Next::await_trigger;

    const std::string_view own = without_margin(text);
    if (error_->has_exception()) return await_link(own, line);
    error_->read(own, line.number);
    if (!error_->has_exception()) {
      return ++frame_lines_ < max_frame_lines ? Next::capture : give_up();
    }

    return report();
  }

 private:
  static constexpr int max_frame_lines = 10'000;
  static constexpr int max_message_lines = 20;

  std::string_view without_margin(std::string_view text) const {
    if (!consume(text, margin_)) consume(text, trim_right(margin_));
    return text;
  }

  /// Each rule may be the group's last, so each reports the leaves so far.
  Next read_group(std::string_view text, const Line& line) {
    error_->read(text, line.number);
    return trim_left(text).starts_with("+--") ? report() : Next::capture;
  }

  Next report() {
    Message message = error_->message();
    if (!names_exception(message.headline())) return give_up();
    const bool continues = message.text.ends_with(':');
    const bool wraps_child = states_exit_status(error_->first_of_chain());
    sink().claim(start_);  // the earlier links of the chain
    sink().add({.message = std::move(message),
                .line = error_->line(),
                .strength = wraps_child ? Strength::vague : strength_,
                .rule = "traceback",
                .origin = Clue::Origin::traceback},
               /*details=*/continues ? 2 : only_indented_details);
    lines_after_ = 0;
    return Next::read_on;
  }

  /// Whether the line starts with an exception's type, and so is not other output that has cut into
  /// the traceback.
  static bool names_exception(std::string_view text) {
    const std::string_view type =
        consume_while(text, [](char c) { return is_word_char(c) || contains(".<>", {&c, 1}); });
    return !type.empty() && !is_digit(type.front()) && type.front() != '.' &&
           (text.empty() || text.front() == ':');
  }

  Next await_link(std::string_view text, const Line& line) {
    if (!PythonError::links_chain(text)) {
      return ++lines_after_ < max_message_lines ? Next::read_on : give_up();
    }
    error_->read(text, line.number);
    return Next::capture;
  }

  Next give_up() {
    error_.reset();
    frame_lines_ = 0;
    return Next::await_trigger;
  }

  std::optional<PythonError> error_;
  Mark start_;
  std::string margin_;
  Strength strength_ = Strength::error;
  int frame_lines_ = 0;
  int lines_after_ = 0;
};

}  // namespace

Format traceback_format() {
  return {"traceback",
          Layer::detail,
          {"Traceback (most recent call last):", "ImportError while loading conftest"},
          make_parser<Traceback>};
}

}  // namespace faultline
