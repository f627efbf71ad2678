#pragma once

#include <set>
#include <string>
#include <string_view>

#include "cli/args/flag.h"

namespace faultline::cli {

/// Empty if it is not set.
std::string environment(const std::string& name);

/// Gives the flag a value. An Error names `origin`, such as "--limit".
void set_flag(const Flag& flag, const std::string& value, std::string_view origin,
              Options& options);

/// Finds the configuration file. Then fills the command's settings that are not among `given`, the
/// flags on the command line: from the environment, or else from that file's `[options]`.
void apply_settings(const Command& command, std::set<std::string> given, Options& options);

}  // namespace faultline::cli
