#pragma once

#include <string>
#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// Reads a message followed by `at ...` frames, innermost first, as Java and JavaScript print it.
class StackError {
 public:
  void read(std::string_view text, LineNumber line);

  bool empty() const { return message_.text.empty(); }
  bool has_frames() const { return has_frames_ || !wrapper_.text.empty(); }
  LineNumber line() const { return line_; }
  /// The error's message, or that of its last "Caused by" if it has one. The location is that of
  /// the innermost frame outside the runtime and the test framework.
  Message message() const;

 private:
  Message message_;
  Message wrapper_;             // the outermost error, once `message_` is one of its causes
  std::string failing_source_;  // the line that Jest marks in its excerpt
  LineNumber line_ = 0;
  bool has_frames_ = false;
  bool in_excerpt_ = false;
  bool in_suppressed_ = false;  // Java lists the errors of clean-up code among the frames
};

}  // namespace faultline
