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

/// `text` on one line that leaves `margin` columns of the terminal free, with nothing in it that a
/// terminal would act on.
std::string fit(std::string_view text, std::size_t margin);

/// Throws Error if standard output will not take it.
void print(std::string_view text);
void print_error(std::string_view message) noexcept;

/// One line on standard error, if that is a terminal and the work has taken a while. It is wiped
/// at the end. Any thread may call.
class Progress {
 public:
  Progress() = default;
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::string_view text);
  /// The same; and where it is no terminal, a whole line at first and then every half minute.
  void announce(std::string_view text);
  /// Shows the megabytes so far.
  void add_bytes(std::string_view verb, std::uint64_t bytes);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(400);
  std::atomic<std::uint64_t> bytes_ = 0;
  Clock::time_point next_announcement_;
  bool is_shown_ = false;
};

}  // namespace faultline
