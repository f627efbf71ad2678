#pragma once

#include <cstdint>
#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// Decides whether a step that has no exit code in the log failed, from its `##[error]` lines. An
/// action or task fails by printing one as it ends, but some mark all of their standard error so.
class ErrorAnnotations {
 public:
  enum class Verdict : std::uint8_t { passed, doubtful, failed };

  void read_annotation(std::string_view text);
  void read_output(std::string_view text);
  /// Whether an annotation is so recent that the next lines may still change the verdict.
  bool is_recent() const { return lines_left_ > 0; }

  /// The outcome of the step that has just ended. `job_goes_on` is true if the next step is not
  /// clean-up.
  Verdict verdict(bool job_goes_on) const;

 private:
  int lines_left_ = 0;
  bool is_worded_as_error_ = false;
  bool has_output_after_ = false;
  bool ends_in_success_ = false;
};

}  // namespace faultline
