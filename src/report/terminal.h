// Writing for a person at a terminal, and plainly for anything else.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

namespace faultline {

enum class Style : std::uint8_t { bold, faint, red, green, yellow };

/// `text` in a style, if standard output is a terminal that wants colour.
std::string styled(Style style, std::string_view text);

/// `text` on one line that leaves `margin` columns of the terminal free.
std::string fit(std::string_view text, std::size_t margin);

// The next three write to standard output, and throw Error if that fails. A terminal or a CI
// system's runner may be reading, so callers need not escape what they took from a log.

/// For people: see `escape_for_display`. Only the styles of `styled` stay in force.
void print(std::string_view text);
/// The document is escaped too, in a way that does not change its value.
void print_json(std::string_view json);
/// For another program, which gets the exact bytes. Only a terminal gets them escaped.
void print_data(std::string_view bytes);

/// Writes a line to standard error, escaped as by `print`.
void print_error(std::string_view message) noexcept;

/// A line of progress on standard error, which is erased at the end. Any thread may call its
/// methods.
class Progress {
 public:
  Progress() = default;
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Replaces the line, if standard error is a terminal and the work has taken a while.
  void show(std::string_view text);
  /// As `show` on a terminal. Elsewhere it prints a whole line, at first and then at most every
  /// half minute.
  void announce(std::string_view text);
  /// Adds to a count of bytes, and shows the total in megabytes after `verb`.
  void add_bytes(std::string_view verb, std::uint64_t bytes);
  /// Erases the line, so that something else can be printed, and starts as if new.
  void restart();

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds first_delay{400};
  static constexpr std::chrono::milliseconds redraw_interval{100};
  static constexpr std::chrono::seconds announcement_interval{30};

  std::atomic<std::uint64_t> bytes_ = 0;

  /// Guards the members below, and keeps two threads from writing the line at once.
  std::mutex mutex_;
  Clock::time_point due_ = Clock::now() + first_delay;  // when `show` may next draw
  Clock::time_point next_announcement_;
  bool is_shown_ = false;
};

}  // namespace faultline
