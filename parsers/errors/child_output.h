#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "faultline/report.h"

namespace faultline {

/// The last lines that a test wrote to standard error. If the test failed because a child process
/// did, they are the child's own error, whatever their wording.
class ChildOutput {
 public:
  void read(std::string_view text, LineNumber line);

  /// If the failure is Python's CalledProcessError, which gives only an exit status, makes these
  /// lines its message.
  void explain(Failure& failure) const;

 private:
  std::deque<std::string> lines_;
  LineNumber last_line_ = 0;
};

}  // namespace faultline
