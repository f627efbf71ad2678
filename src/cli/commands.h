// The subcommands. Each prints its result, and throws Error if it could not do its job.
#pragma once

#include <string>
#include <vector>

#include "faultline/rules.h"
#include "http/query.h"
#include "http/server.h"

namespace faultline::cli {

constexpr int could_not_do_it = 2;

/// Every flag of every subcommand; each reads its own.
struct Options {
  std::string config;
  std::string database;
  std::string server;

  std::vector<std::string> logs;
  std::vector<std::string> baselines;
  std::string outcome;
  /// The test, cluster or file that the command is about; or the run, decision or quarantine.
  std::string subject;
  std::int64_t number = 0;

  /// Flags that go to the API as they are.
  http::Parameters parameters;
  std::string project;
  int limit = 20;

  http::ServerOptions serving;
  std::string recluster_at;
  std::string backend = "auto";

  bool json = false;
  bool all = false;
  bool markdown = false;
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
void run_compare(const Options& options);
void run_cluster(const Options& options);
void run_decide(const Options& options);
void run_undo(const Options& options);
void run_quarantine_list(const Options& options);
void run_quarantine_add(const Options& options);
void run_quarantine_release(const Options& options);
void run_quarantine_suggest(const Options& options);
void run_quarantine_draft(const Options& options);
void run_quarantine_export(const Options& options);
void run_quarantine_import(const Options& options);
/// Returns the exit status.
int run_check(const Options& options);

}  // namespace faultline::cli
