#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::pytest {

/// Turns what pytest-sugar prints into the lines that pytest would have.
class Sugar {
 public:
  static bool is_header(std::string_view text) {
    return text.starts_with("Test session starts (platform: ");
  }

  /// The lines that pytest would have printed for `text`: perhaps none, and most often `text`
  /// itself.
  std::vector<std::string> translate(std::string_view text);
  /// The lines that are still held back when the output ends.
  std::vector<std::string> finish();
  /// Whether the totals have been given, so that the next line is not the plugin's.
  bool is_finished() const { return is_finished_; }

 private:
  std::string totals_;
  std::string time_;  // empty until the heading of the results
  bool is_in_section_ = false;
  bool is_finished_ = false;
};

}  // namespace faultline::pytest
