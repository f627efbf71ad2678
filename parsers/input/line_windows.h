#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace faultline {

/// Regroups blocks of lines into windows whose ends depend only on the text. Whatever is decided
/// from a whole window is therefore the same however the log's bytes arrived.
class LineWindows {
 public:
  /// A window ends at the first line end that makes it at least this long.
  static constexpr std::size_t window_bytes = std::size_t{64} * 1024;

  /// Receives each window, and may take its text.
  using Consumer = std::function<void(std::string& window)>;

  explicit LineWindows(Consumer consumer) : consumer_(std::move(consumer)) {}

  /// `block` ends in LF.
  void feed(std::string_view block) {
    while (window_.size() + block.size() >= window_bytes) {
      const std::size_t size = block.find('\n', window_bytes - window_.size() - 1) + 1;
      window_ += block.substr(0, size);
      block.remove_prefix(size);
      flush();
    }
    window_ += block;
  }

  /// Ends the present window, as the end of the log does.
  void flush() {
    if (!window_.empty()) consumer_(window_);
    window_.clear();
  }

 private:
  Consumer consumer_;
  std::string window_;
};

}  // namespace faultline
