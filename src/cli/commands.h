// The subcommands. Each prints its result, and throws Error if it could not do its job.
#pragma once

#include <string>
#include <vector>

#include "faultline/rules.h"
#include "http/query.h"
#include "http/server.h"

namespace faultline::cli {

/// Every flag of every subcommand; each reads its own.
struct Options {
  std::string config;
  std::string database;
  std::string server;
  bool json = false;

  std::vector<std::string> logs;
  std::vector<std::string> baselines;
  std::string outcome;
  bool all = false;
  std::string test;

  http::Parameters run_fields;
  std::string project;
  int limit = 20;

  http::ServerOptions serving;
  std::string recluster_at;
  std::string backend = "auto";
  bool dry_run = false;

  /// From `config`, else from faultline.toml in the working directory if there is one.
  Rules load_rules() const;
};

void run_triage(const Options& options);
void run_explain(const Options& options);
void run_serve(const Options& options);
void run_ingest(const Options& options);
void run_history(const Options& options);
void run_recluster(const Options& options);

}  // namespace faultline::cli
