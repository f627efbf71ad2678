// The commands that run a test again. People paste them into a shell, and a log may come from a
// stranger's pull request, so a command is built from checked parts and never copied from a log.
#pragma once

#include <string>
#include <string_view>

namespace faultline {

struct Span;

/// `program` followed by one quoted argument from a log. Empty if the program could take that
/// argument for an option, or for a file of options.
std::string rerun_command(std::string_view program, std::string_view argument);

/// The command that runs one of CTest's tests, and no other whose name contains it.
std::string ctest_command(std::string_view test);

/// Rebuilds a command that a Python test's message suggests. Empty unless it has the form
/// `[NAME=NUMBER]... python TEST_FILE [-k] TEST`, with a file below the working directory.
std::string checked_python_command(std::string_view suggested);

/// What to offer for a test that failed in `span`, given the command that its own runner's parser
/// made. Under CTest, `ctest -R` replaces a command that lacks the program's name. Empty if the
/// command would not show as what it is, because it holds a line break or another control.
std::string offered_command(std::string command, const Span& span);

}  // namespace faultline
