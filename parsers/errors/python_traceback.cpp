#include "parsers/errors/python_traceback.h"

#include <optional>
#include <ranges>

#include "base/text.h"
#include "model/source_files.h"
#include "parsers/errors/parameters.h"

namespace faultline {
namespace {

constexpr std::size_t max_source_bytes = 200;

bool is_library_file(std::string_view file) {
  return file.starts_with('<') || contains_any(file, {"site-packages", "dist-packages",
                                                      "/lib/python", "\\lib\\", "\\Lib\\"});
}

bool is_python_assertion(std::string_view headline) {
  return starts_with_any(headline, {"assert ", "AssertionError"});
}

/// "numpy" for a file in site-packages/numpy. Empty for a file of the project or of Python itself.
std::string_view package_of(std::string_view file) {
  std::string_view rest = after(file, "-packages");
  if (!consume(rest, "/") && !consume(rest, "\\")) return {};
  return rest.substr(0, rest.find_first_of("/\\"));
}

struct PytestPlace {
  std::string_view file;
  std::string_view line;
  /// Empty in a long traceback, which shows the function's source instead.
  std::string_view function;
};

/// `file:12: in function`, `file:12: ValueError` or `file:12:`. Every line of a report is tried,
/// and this is ten times quicker than a pattern with groups.
std::optional<PytestPlace> parse_pytest_place(std::string_view text) {
  if (text.starts_with('>')) return std::nullopt;
  for (std::size_t end = text.find(':', 1); end != npos; end = text.find(':', end + 1)) {
    std::string_view rest = text.substr(end + 1);
    PytestPlace place{text.substr(0, end), consume_while(rest, is_digit)};
    if (place.line.empty() || !consume(rest, ":")) continue;
    if (consume(rest, " in ")) {
      place.function = consume_while(rest, [](char c) { return !is_blank(c); });
    } else if (consume(rest, " ")) {
      consume_while(rest, [](char c) { return is_word_char(c) || c == '.'; });
    }
    if (rest.empty()) return place;
  }
  return std::nullopt;
}

std::string gist_of(std::string_view text) {
  const std::string_view headline = consume_until(text, "\n");
  // Whether pytest prints the type depends on the assertion's quotes.
  if (headline.starts_with("AssertionError: assert ")) return std::string(after(headline, ": "));
  if (contains(headline, " ") && !headline.ends_with(':')) return {};
  if (contains(headline, "Items in the ")) {
    // unittest lists a set's items one to a line, in any order.
    std::vector<std::string_view> items = split(text, "\n");
    std::ranges::sort(items);
    return concat({headline, " ", joined(items, " ")});
  }
  while (text.starts_with('\n')) text.remove_prefix(1);
  return concat({headline, " ", trim(before(text, "\n"))});
}

/// For an error whose function is unknown, as with --tb=line. An assertion gets its site from its
/// test's name instead.
void set_site_from_file(Message& message, std::string_view file) {
  if (!is_python_assertion(message.headline()) && !is_library_file(file)) {
    message.site = file_name_of(file);
  }
}

}  // namespace

void PythonTraceback::read(std::string_view text, LineNumber line) {
  if (text == "E" || text.starts_with("E ")) {
    read_marked(text.substr(1), line);
  } else if (state_ == State::message && !is_marked_) {
    read_more(text);
  } else if (has_exception()) {
    state_ = State::done;
    if (is_marked_) read_frame(text);
  } else if (text.ends_with("Traceback (most recent call last):")) {
    state_ = State::native_frames;
  } else if (text.empty() || read_frame(text)) {
    return;
  } else if (state_ == State::native_frames && !is_blank(text.front())) {
    is_marked_ = false;
    begin_exception(text, line);
  } else {
    read_source(text);
    // Skips a doctest's numbered source and the worker that xdist names.
    if (is_digit(text.front()) || text.starts_with("[gw")) return;
    if (remarks_.text.empty()) remark_line_ = line;
    remarks_.append(text);
  }
}

bool PythonTraceback::read_frame(std::string_view text) {
  if (std::string_view rest = trim_left(text); consume(rest, "File \"")) {
    const std::string_view file = consume_until(rest, "\", line ");
    const std::string_view number = consume_while(rest, is_digit);
    if (number.empty() || (!consume(rest, ", in ") && !rest.empty())) return false;
    if (state_ == State::frames) state_ = State::native_frames;
    add_frame({std::string(file), std::string(number), std::string(rest)});
    return true;
  }
  if (state_ == State::native_frames || text.empty() || is_blank(text.front())) return false;
  const std::optional<PytestPlace> place = parse_pytest_place(text);
  if (!place || contains(place->file, " = ")) return false;
  Frame frame = std::exchange(long_frame_, {});
  if (!place->function.empty()) frame = {.function = std::string(place->function)};
  frame.file = place->file;
  frame.line = place->line;
  add_frame(std::move(frame));
  wants_source_ = wants_source_ && !place->function.empty();
  return true;
}

void PythonTraceback::add_frame(Frame frame) {
  const bool is_own = !is_library_file(frame.file);
  if (first_file_.empty() && is_own) first_file_ = frame.file;
  std::vector<Frame>& kept = is_own ? own_frames_ : library_frames_;
  if (kept.size() == Message::max_frames) kept.erase(kept.begin());
  kept.push_back({frame.file, frame.line, frame.function});

  const std::string_view package = package_of(frame.file);
  if (is_own) {
    package_frame_ = {};
  } else if (!package.empty() && is_any_of(package_of(package_frame_.file), {"", package})) {
    package_frame_ = frame;
  }
  wants_source_ = is_own || own_frames_.empty();
  if (wants_source_) frame_ = std::move(frame);
}

/// The frame that gives the error's site. The code under test may be installed, as by tox, and must
/// then give the same site as it does in its source tree.
const PythonTraceback::Frame& PythonTraceback::frame_of_site() const {
  const bool is_in_installed_code = !package_frame_.function.empty() && is_test_file(frame_.file) &&
                                    !is_python_assertion(exception_.headline()) &&
                                    package_of(package_frame_.file) != "_pytest";
  return is_in_installed_code ? package_frame_ : frame_;
}

void PythonTraceback::read_source(std::string_view text) {
  const bool is_failing_line = consume(text, ">");
  text = clip(trim(text), max_source_bytes);
  if (std::exchange(wants_source_, false) && !text.starts_with("_ _")) {
    frame_.source = text;
  } else if (is_failing_line) {
    long_frame_.source = text;
  } else if (long_frame_.function.empty() &&
             (consume(text, "def ") || consume(text, "async def "))) {
    long_frame_.function = before(text, "(");
  }
}

void PythonTraceback::read_marked(std::string_view text, LineNumber line) {
  if (state_ == State::message) {
    exception_.append(text.substr(std::min(margin_, indent_of(text))));
    return;
  }
  if (state_ == State::done || text.empty()) return;
  // A syntax error shows its place first, indented below the margin.
  if (trim_left(text).starts_with("File \"") && read_frame(text)) {
    margin_ = indent_of(text) - std::min<std::size_t>(indent_of(text), 2);
  } else if (state_ != State::native_frames || indent_of(text) <= margin_) {
    margin_ = indent_of(text);
    is_marked_ = true;
    begin_exception(trim_left(text), line);
  }
}

void PythonTraceback::begin_exception(std::string_view text, LineNumber line) {
  state_ = State::message;
  exception_ = {};
  exception_.append(text);
  exception_line_ = line;
}

void PythonTraceback::read_more(std::string_view text) {
  const bool is_bare = !contains(exception_.text, " ");
  if (starts_with_any(text, {"-----", "=====", "Traceback ("}) || (text.empty() && !is_bare)) {
    state_ = State::done;
  } else if (!text.empty()) {
    exception_.append(text);
  }
}

Message PythonTraceback::message() const {
  Message message = exception_.text.empty() ? remarks_ : exception_;
  message.gist = gist_of(message.text);
  for (const auto* frames : {&own_frames_, &library_frames_}) {
    for (const Frame& frame : std::views::reverse(*frames)) {
      message.add_frame(frame.file, frame.function);
    }
  }
  if (frame_.file.empty()) return message;

  message.location = concat({frame_.file, ":", frame_.line});
  if (frame_.function.empty() && !exception_.text.empty()) {
    set_site_from_file(message, frame_.file);
    return message;
  }
  message.site = concat({file_name_of(frame_of_site().file), "\n", frame_of_site().function});
  const bool is_check =
      is_python_assertion(message.headline()) || message.headline().starts_with("Failed: DID NOT");
  if (is_check && !frame_.source.empty()) {
    extend(message.site, "\n", frame_.source);
  }
  return message;
}

Message python_message(std::string_view headline, std::string_view location) {
  Message message;
  message.append(headline);
  message.location = location;
  set_site_from_file(message, location.substr(0, location.rfind(':')));
  if (headline.starts_with("AssertionError: assert ")) message.gist = gist_of(message.text);
  return message;
}

void add_test_context(Message& message, std::string_view test) {
  const std::string_view base = before(test, "[");
  if (message.site.empty() && is_python_assertion(message.headline()) && contains(base, "::")) {
    message.site =
        concat({file_name_of(before(base, "::")), "\n", base.substr(base.rfind("::") + 2)});
  }
  std::string_view parameters = after(test, "[");
  consume_suffix(parameters, "]");
  note_parameters(message, parameters);
}

}  // namespace faultline
