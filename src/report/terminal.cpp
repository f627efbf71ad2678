#include "report/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <iostream>

#include "base/escaping.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

/// By Style, followed by the sequence that ends any of them.
constexpr std::array<std::string_view, 6> style_sequences{"\x1b[1m",  "\x1b[2m",  "\x1b[1;31m",
                                                          "\x1b[32m", "\x1b[33m", "\x1b[0m"};

bool wants_colour() {
  // NOLINTBEGIN(concurrency-mt-unsafe): nothing here changes the environment
  const char* const refusal = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  // NOLINTEND(concurrency-mt-unsafe)
  return ::isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_columns() {
  constexpr std::size_t when_unknown = 200;
  winsize size{};
  const bool is_known = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return is_known ? size.ws_col : when_unknown;
}

bool has_colour() {
  static const bool is_wanted = wants_colour();
  return is_wanted;
}

std::string escape_between_styles(std::string_view text) {
  std::string escaped;
  for (std::size_t at = text.find('\x1b'); at != npos; at = text.find('\x1b', at)) {
    const auto* const style = std::ranges::find_if(style_sequences, [&](std::string_view known) {
      return text.substr(at).starts_with(known);
    });
    if (style == style_sequences.end()) {
      ++at;
      continue;
    }
    escaped.append(escape_for_display(text.substr(0, at))).append(*style);
    text.remove_prefix(std::exchange(at, 0) + style->size());
  }
  return escaped + escape_for_display(text);
}

void write_output(std::string_view bytes) {
  if (!(std::cout << bytes << std::flush)) {
    throw Error(Error::Code::internal, "cannot write to standard output");
  }
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  if (!has_colour()) return std::string(text);
  return concat({style_sequences.at(std::size_t(style)), text, style_sequences.back()});
}

std::string fit(std::string_view text, std::size_t margin) {
  constexpr std::size_t narrowest = 30;
  static const std::size_t columns = terminal_columns();
  const std::size_t room = std::max(columns - std::min(columns, margin), narrowest);
  std::string line(clip(text, text.size() > room ? room - 3 : room));
  if (line.size() < text.size()) line += "...";
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return line;
}

void print(std::string_view text) {
  write_output(has_colour() ? escape_between_styles(text) : escape_for_display(text));
}

void print_json(std::string_view json) { write_output(escape_json_for_display(json)); }

void print_data(std::string_view bytes) {
  if (::isatty(STDOUT_FILENO) != 0) return write_output(escape_controls(bytes));
  write_output(bytes);
}

void print_error(std::string_view message) noexcept {
  std::cerr << escape_for_display(concat({"faultline: ", message, "\n"}));
}

Progress::~Progress() {
  if (is_shown_) std::cerr << "\r\x1b[K";
}

void Progress::show(std::string_view text) {
  static const bool is_watched = ::isatty(STDERR_FILENO) != 0;
  if (!is_watched) return;
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < due_) return;
  due_ = Clock::now() + redraw_interval;
  is_shown_ = true;
  std::cerr << "\r\x1b[K" + escape_controls(fit(text, /*margin=*/1));
}

void Progress::restart() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_shown_, false)) std::cerr << "\r\x1b[K";
  bytes_ = 0;
  due_ = Clock::now() + first_delay;
}

void Progress::announce(std::string_view text) {
  if (::isatty(STDERR_FILENO) != 0) return show(text);
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < next_announcement_) return;
  next_announcement_ = Clock::now() + announcement_interval;
  print_error(text);
}

void Progress::add_bytes(std::string_view verb, std::uint64_t bytes) {
  constexpr std::uint64_t megabyte = 1'000'000;
  const std::uint64_t total = bytes_ += bytes;
  if (total / megabyte != (total - bytes) / megabyte) {
    show(concat({verb, " ", with_commas(total / megabyte), " MB"}));
  }
}

}  // namespace faultline
