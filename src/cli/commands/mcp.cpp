#include <filesystem>

#include "cli/api/requests.h"
#include "cli/commands/commands.h"
#include "cli/mcp/protocol.h"
#include "cli/mcp/tools.h"

namespace faultline::cli {
namespace {

struct McpOptions : ApiOptions {
  /// Empty for the working directory.
  std::vector<std::string> roots;
  std::uint64_t max_bytes = Brief::default_size;
};

Flags mcp_flags(McpOptions& options) {
  Flags flags = project_flags(options);
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--json"; });
  return flags +
         Flags{{"--root", "FOLDER", "Let the tools read the files below this folder [.]",
                &options.roots, Flag::Count::any},
               {"--max-bytes", "SIZE", "The size of an answer, unless its call sets one [8KB]",
                AsSize{&options.max_bytes}}} +
         reading_limit_flags(options.reading);
}

void run_mcp(const McpOptions& options) {
  const bool has_store = !options.server.empty() || !options.database.empty() ||
                         std::filesystem::exists(options.database_file());
  if (has_store) require_server_or_database(options);
  const Rules rules = options.load_rules();
  const mcp::LogFiles files(options.roots.empty() ? std::vector<std::string>{"."} : options.roots,
                            options.reading, rules);
  mcp::serve(mcp::ToolSet(mcp::make_tools(files, has_store ? &options : nullptr), options.max_bytes,
                          rules));
}

}  // namespace

void add_mcp_command(CommandList& commands) {
  commands.add({"mcp", "Answer a coding agent over the Model Context Protocol, on standard input",
                "--root ~/shop --server https://ci.example.com/faultline"},
               mcp_flags, run_mcp);
}

}  // namespace faultline::cli
