#pragma once

#include <vector>

#include "cli/mcp/sources.h"
#include "cli/mcp/tool.h"

namespace faultline::cli::mcp {

/// faultline's tools. `store` is null if there is no database or server, and then neither the tools
/// nor the parameters that need one are offered. Both arguments must outlive the tools.
std::vector<Tool> make_tools(const LogFiles& files, const ApiOptions* store);

}  // namespace faultline::cli::mcp
