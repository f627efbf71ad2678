// The subcommands. Each prints its result, and throws Error if it could not do its job.
#pragma once

#include <string>
#include <vector>

#include "faultline/rules.h"
#include "http/server/query.h"
#include "http/server/server.h"
#include "outbox/github_options.h"

namespace faultline::cli {

constexpr int could_not_do_it = 2;

/// Every flag of every subcommand; each reads its own.
struct Options {
  std::string config;
  std::string database;
  std::string server;
  std::string token;
  std::uint64_t retries = 4;

  std::vector<std::string> logs;
  std::vector<std::string> baselines;
  std::string outcome;
  /// The test, cluster or file that the command is about; or the run, decision or quarantine.
  std::string subject;
  std::uint64_t number = 0;

  /// Flags that go to the API as they are.
  http::Parameters parameters;
  std::string project;
  std::uint64_t limit = 20;

  http::ServerOptions serving;
  ReadingLimits reading;
  /// 0 keeps all.
  std::uint64_t keep_days = 0;
  std::uint64_t keep_bytes = 0;
  std::string admin_token;
  std::string log_format = "text";
  bool public_read = false;
  std::string recluster_at;
  GithubOptions github;
  std::string since;
  std::string public_url;
  std::string notify_url;
  std::string backend = "auto";

  bool json = false;
  bool all = false;
  bool markdown = false;
  bool dry_run = false;
  bool annotations = false;
  bool ignores_ci = false;

  /// Adds those in `config`, if that is set.
  Rules load_rules() const { return config.empty() ? Rules() : Rules::load(config); }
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
void run_token_create(const Options& options);
void run_token_list(const Options& options);
void run_token_revoke(const Options& options);
void run_delete(const Options& options);
void run_prune(const Options& options);
void run_backup(const Options& options);
void run_github_import(const Options& options);
void run_delivery_list(const Options& options);
void run_delivery_retry(const Options& options);
void run_worker_seal(const Options& options);
void run_worker_files(const Options& options);
void run_worker_bundle(const Options& options);
void run_worker_shard(const Options& options);
void run_worker_relay(const Options& options);
void run_manual(const Options& options);
void run_completions(const Options& options);
/// These return the exit status.
int run_check(const Options& options);
int run_doctor(const Options& options);

}  // namespace faultline::cli
