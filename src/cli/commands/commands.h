#pragma once

#include "cli/args/command.h"

namespace faultline::cli {

/// Every command, each with its options at their defaults.
CommandList all_commands();

// Each of these is defined in the file named after it, beside its commands' options and flags.
void add_triage_commands(CommandList& commands);
void add_serve_command(CommandList& commands);
void add_ingest_command(CommandList& commands);
void add_check_command(CommandList& commands);
void add_history_command(CommandList& commands);
void add_trend_commands(CommandList& commands);
void add_cluster_commands(CommandList& commands);
void add_mcp_command(CommandList& commands);
void add_suspects_command(CommandList& commands);
void add_recluster_command(CommandList& commands);
void add_quarantine_commands(CommandList& commands);
void add_owners_commands(CommandList& commands);
void add_github_commands(CommandList& commands);
void add_delivery_commands(CommandList& commands);
void add_worker_commands(CommandList& commands);
void add_token_commands(CommandList& commands);
void add_maintenance_commands(CommandList& commands);
void add_manual_command(CommandList& commands);
void add_completions_command(CommandList& commands);

}  // namespace faultline::cli
