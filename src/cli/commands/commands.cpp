#include "cli/commands/commands.h"

namespace faultline::cli {

CommandList all_commands() {
  CommandList commands;
  add_triage_commands(commands);
  add_serve_command(commands);
  add_ingest_command(commands);
  add_check_command(commands);
  add_history_command(commands);
  add_trend_commands(commands);
  add_cluster_commands(commands);
  add_mcp_command(commands);
  add_suspects_command(commands);
  add_recluster_command(commands);
  add_quarantine_commands(commands);
  add_owners_commands(commands);
  add_github_commands(commands);
  add_delivery_commands(commands);
  add_worker_commands(commands);
  add_token_commands(commands);
  add_maintenance_commands(commands);
  add_manual_command(commands);
  add_completions_command(commands);
  return commands;
}

}  // namespace faultline::cli
