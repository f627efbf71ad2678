#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "parsers/core/sink.h"

namespace faultline {

/// The failures that a runner lists after its tests, each as a name, a message and a stack.
/// One entry is open at a time.
class FailureList {
 public:
  explicit FailureList(Sink sink) : sink_(sink) {}

  /// Closes the open entry, if any, and opens one for `test`. `rerun` may be empty.
  void open(std::string test, std::string rerun, Duration duration = {});
  bool is_open() const { return entry_.has_value(); }
  bool has_frames() const { return has_frames_; }

  // `add_text` and `add_frame` need an open entry.

  void add_text(std::string_view text, LineNumber line);
  /// Adds a stack frame, innermost first. The first that is outside a library gives the location.
  void add_frame(std::string_view file, std::string_view line, std::string_view function = "");

  /// Reports the open entry, if any, as a failed test.
  void close();
  /// Records that some tests did not run, because something that they need failed.
  void cut_short() { is_cut_short_ = true; }
  void end_run(const Totals& totals);
  /// Call when the output has ended. A run that has shown a failure and no totals was cut short.
  void finish();

 private:
  Sink sink_;
  std::optional<Failure> entry_;
  Mark start_;
  Message wrapper_;  // the outermost error, once the entry's message is one of its causes
  bool has_frames_ = false;
  bool is_cut_short_ = false;
  std::uint64_t shown_ = 0;
};

}  // namespace faultline
