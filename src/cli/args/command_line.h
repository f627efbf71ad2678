#pragma once

#include <string>

#include "cli/args/command.h"

namespace faultline::cli {

/// Parses the command line, runs the command that it names, and returns the exit status. It prints
/// the help, `version` and usage errors itself, and passes on what the command throws.
int run_command_line(int argc, const char* const* argv, const CommandList& commands,
                     const std::string& version);

}  // namespace faultline::cli
