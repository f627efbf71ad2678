#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "faultline/log_parser.h"
#include "store/runs/outlines.h"

namespace faultline {

/// Notes where the CI steps of a log begin, while a LogParser reads it. It keeps the first 10,000.
class StepFinder {
 public:
  /// Starts on a new log, and returns `options` with `on_line` and `on_step` set to report to this
  /// finder. The finder must outlive the parser that gets them.
  ParseOptions watch(ParseOptions options);

  /// Returns the log's steps, in order. Call it once the parser has finished.
  std::vector<LogStep> take() { return std::exchange(steps_, {}); }

 private:
  void begin_step(std::string_view name);

  std::vector<LogStep> steps_;
  LineNumber line_ = 0;
  /// The latest line that opened a group of GitHub Actions, or 0 if none has.
  LineNumber group_line_ = 0;
};

}  // namespace faultline
