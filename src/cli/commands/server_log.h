#pragma once

#include <string_view>

namespace faultline::cli {

/// Keeps library code from logging. Only `serve` has a log; other commands print their errors.
void disable_server_log();

/// Starts logging to standard error. Throws Error unless the format is "text" or "json".
void start_server_log(std::string_view format);

}  // namespace faultline::cli
