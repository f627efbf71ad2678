#include "parsers/errors/gtest_assertions.h"

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/errors/parameters.h"

namespace faultline {
namespace {

constexpr std::size_t max_gist_assertions = 4;
constexpr std::size_t max_gist_line_bytes = 400;
constexpr int max_remarks = 6;
constexpr std::size_t max_places = 100;

/// Groups: file, line, and with MSVC the first line of the message.
std::optional<Pattern::Groups> find_heading(std::string_view text) {
  static const Pattern posix(
      R"((?:^|\s)(unknown file|[^\s:]*(?::\\)?[^\s:]+)(?::(\d+))?: Failure$)");
  static const Pattern msvc(R"(^(unknown file|\S.*\.\w+)(?:\((\d+)\))?: error: (.*)$)");
  if (text.ends_with(": Failure")) return posix.find(text);
  if (!contains_any(text, {"): error: ", "file: error: "})) return std::nullopt;
  return msvc.find(text);
}

/// Lines that gtest itself lays out, as against the test's own remarks and logging.
bool is_structure(std::string_view text) {
  return contains(text, " evaluates to ") ||
         starts_with_any(
             text,
             {"Which is:", "Actual:", "Expected:", "Result:", "To be equal to:", "Function call:"});
}

/// Whether the line after an assertion's own can be what the test streamed into it with `<<`.
/// Nothing marks that, so this only rules out logging and what gtest adds later.
bool may_be_streamed(std::string_view text) {
  static const Pattern logged(R"(^(?:[IWEF]\d{4} |\[|\d+[-:/]\d+[-:/]\d|==\d+==|\*\*\*))");
  return !starts_with_any(text, {"Google Test trace:", "Stack trace:"}) && !logged.matches(text);
}

}  // namespace

bool GtestAssertions::starts_assertion(std::string_view text) {
  const auto heading = find_heading(text);
  // A compiler writes "file(3): error: " too, so MSVC's spelling needs gtest's words after it.
  return heading && (text.ends_with(": Failure") ||
                     starts_with_any((*heading)[3], {"Expected", "Value of", "Failed", "C++ exc"}));
}

void GtestAssertions::read(std::string_view text, LineNumber line) {
  if (const auto heading = find_heading(text)) {
    begin((*heading)[1], (*heading)[2]);
    text = (*heading)[3];
  }
  if (state_ == State::structure && text.empty() && !is_in_diff_) is_past_blank_line_ = true;
  if (state_ != State::between && !text.empty()) read_body(text, line);
}

void GtestAssertions::begin(std::string_view file, std::string_view number) {
  close_assertion();
  state_ = State::head;
  const std::string location = number.empty() ? "" : concat({file, ":", number});
  const bool is_new_place =
      places_.size() < max_places && std::ranges::find(places_, location) == places_.end();
  is_further_place_ = is_new_place && !places_.empty();
  if (is_new_place) places_.push_back(location);
  if (count_++ > 0) message_.append(concat({file, number.empty() ? "" : ":", number, ": Failure"}));
  if (message_.location.empty() && !location.empty()) {
    message_.location = location;
    file_ = file_name_of(file);
  }
}

void GtestAssertions::read_body(std::string_view text, LineNumber line) {
  const std::string_view words = clip(trim(text), max_gist_line_bytes);
  if (state_ == State::head) {
    if (line_ == 0) line_ = line;
    assertion_line_ = line;
    if (words == "Failed") return;  // FAIL() says no more than that; its remark is the message
    std::string_view thrown = words;
    if (consume(thrown, "C++ exception with description \"")) {
      thrown = before(thrown, "\" thrown in ");
    }
    assertion_ = thrown;
    operands_left_ = words.ends_with("of these values:") ? 2 : 0;
    remarks_left_ = max_remarks;
    is_past_blank_line_ = is_in_diff_ = false;
    state_ = State::structure;
  } else if (state_ == State::structure && (is_structure(words) || operands_left_-- > 0)) {
    if (assertion_.size() < Message::max_bytes / 2) extend(assertion_, " ", words);
  } else if (state_ == State::structure && words == "With diff:") {
    is_in_diff_ = true;
  } else if (is_in_diff_ && starts_with_any(text, {" ", "+", "-", "@@"})) {
    // The diff repeats the operands, and what the test streamed comes after it.
  } else if (remarks_left_-- > 0) {
    const bool is_streamed =
        state_ == State::structure && !is_past_blank_line_ && may_be_streamed(words);
    if (is_streamed) extend(assertion_, " ", words);
    is_in_diff_ = false;
    // A remark that ends in a colon goes on in the next line.
    if (!is_streamed || !words.ends_with(':')) state_ = State::remarks;
  } else {
    state_ = State::between;
    return;
  }
  message_.append(text);
}

void GtestAssertions::close_assertion() {
  if (!assertion_.empty() && count_ <= max_gist_assertions) extend(message_.gist, "\n", assertion_);
  if (std::exchange(is_further_place_, false)) {
    further_.push_back({.line = assertion_line_});
    further_.back().message.append(assertion_.empty() ? "Failed" : assertion_);
  }
  assertion_.clear();
}

std::vector<Failure> GtestAssertions::further_failures(std::string_view test) const {
  if (count_ < 2) return {};
  GtestAssertions whole = *this;
  whole.close_assertion();
  for (Failure& failure : whole.further_) failure.test = test;
  return std::move(whole.further_);
}

Message GtestAssertions::message(std::string_view test, std::string_view parameter) const {
  GtestAssertions whole = *this;
  whole.close_assertion();
  Message& message = whole.message_;
  if (message.text.empty() && !empty()) message.text = "Failed";
  // A check in a header is shared by many tests. One in a source file is the test's own.
  const bool is_shared = contains(file_, ".h") || file_.ends_with(".inl");
  std::string_view function = test.substr(test.rfind('.') + 1);
  message.site = is_shared ? file_ : concat({file_, "\n", consume_until(function, "/")});
  note_parameters(message, parameter);
  return std::move(message);
}

}  // namespace faultline
