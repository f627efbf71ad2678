#pragma once

#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// Reads a message followed by `at ...` frames, innermost first, as Java and JavaScript print it.
class StackError {
 public:
  void read(std::string_view text, LineNumber line);

  bool empty() const { return message_.text.empty(); }
  bool has_frames() const { return has_frames_; }
  LineNumber line() const { return line_; }
  /// Located at the innermost frame outside the runtime and the test framework.
  Message message() const;

 private:
  Message message_;
  LineNumber line_ = 0;
  bool has_frames_ = false;
  bool in_excerpt_ = false;
};

}  // namespace faultline
