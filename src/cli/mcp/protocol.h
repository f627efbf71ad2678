// The Model Context Protocol over standard input and output: one JSON-RPC message a line.
#pragma once

#include "cli/mcp/tool.h"

namespace faultline::cli::mcp {

/// Answers requests in order until standard input ends. It keeps no state, so each request may be
/// of either era: revision 2026-07-28 names itself in every request, and the earlier ones, which
/// agree on a revision through `initialize`, do not differ in anything that is used here.
void serve(const ToolSet& tools);

}  // namespace faultline::cli::mcp
