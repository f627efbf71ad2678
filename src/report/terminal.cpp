#include "report/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <iostream>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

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

}  // namespace

std::string styled(Style style, std::string_view text) {
  static const bool has_colour = wants_colour();
  constexpr std::array<std::string_view, 5> codes{"1", "2", "1;31", "32", "33"};
  if (!has_colour) return std::string(text);
  return concat({"\x1b[", codes.at(std::size_t(style)), "m", text, "\x1b[0m"});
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
  if (!(std::cout << text << std::flush)) {
    throw Error(Error::Code::internal, "cannot write to standard output");
  }
}

void print_error(std::string_view message) noexcept {
  std::cerr << "faultline: " << message << '\n';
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
  std::cerr << "\r\x1b[K" + fit(text, /*margin=*/1);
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
