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

  /// Closes the last one. `rerun` may be empty.
  void open(std::string test, std::string rerun);
  bool is_open() const { return entry_.has_value(); }
  bool has_frames() const { return has_frames_; }

  // These need an open entry.

  void add_text(std::string_view text, LineNumber line);
  /// Innermost first. The first outside a library is the location.
  void add_frame(std::string_view file, std::string_view line, std::string_view function = "");

  void close();
  /// Tests did not run, because something that they need failed.
  void cut_short() { is_cut_short_ = true; }
  void end_run(const Totals& totals);
  /// The output has ended. A run that has shown a failure and no totals was cut short.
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
