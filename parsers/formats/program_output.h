#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/log_parser.h"

namespace faultline {

/// What went wrong in a program whose whole output a report quotes, as CTest's JUnit file does.
struct ProgramOutput {
  /// A line for each failure and error, which names its test if it has one.
  std::vector<std::string> errors;
  /// If several of the program's tests failed, the message of the first by name, since they may run
  /// in any order.
  std::optional<Message> leading_message;
  /// Whether the program's own tests did not all run, or the output does not show them all.
  bool is_partial = false;
};

/// Reads the output of a program that failed as a log of its own. XML in it is not read.
ProgramOutput read_program_output(std::string_view output, const Rules& rules);

}  // namespace faultline
