#pragma once

#include <string_view>

namespace faultline::cli {

/// Turns the log on, to standard error. Throws Error unless the format is "text" or "json".
void start_server_log(std::string_view format);

}  // namespace faultline::cli
