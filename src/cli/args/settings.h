// Filling a command's options from the command line, the environment and the configuration file.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/args/command.h"

namespace faultline::cli {

/// The values on the command line, by the name of their flag. A flag that was not given is absent.
using Arguments = std::map<std::string_view, std::vector<std::string>>;

/// Sets each of the command's flags from the first source that has it: `arguments`, the
/// environment, or the configuration file's `[options]` table. Throws Error for a bad value, for
/// flags that exclude each other, and for a key in that table that none of `commands` has.
void set_options(const Command& command, const Arguments& arguments, const CommandList& commands);

}  // namespace faultline::cli
