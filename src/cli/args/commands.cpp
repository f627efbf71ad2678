#include "cli/args/commands.h"

#include "cli/args/flags.h"

namespace faultline::cli {
namespace {

using enum Flag::Count;
using Commands = std::vector<Command>;

/// For a command whose only way to fail is to throw.
std::function<int(const Options&)> doing(void (*work)(const Options&)) {
  return [work](const Options& options) {
    work(options);
    return 0;
  };
}

Flags number_argument(std::string name) {
  return {{std::move(name), "", "Its number", into(to_positive, &Options::number), one}};
}

Commands commands_without_a_database() {
  const Flags reading =
      json_flag() + github_account_flags() +
      log_flags(
          some,
          "Logs, archives, folders, or links to GitHub's runs and jobs; - is standard input") +
      Flags{{"--outcome", "failed|passed", "What the CI system already knows",
             text(&Options::outcome)},
            {"--baseline", "PASSING_LOG", "A passing log; what it prints is not a cause",
             each(&Options::baselines), any}};
  const Flags all{
      {"--all", "", "List every cluster and test, not one screen of them", on(&Options::all)}};
  return {
      {"triage", "Find and cluster the failures in logs, with no database",
       "--baseline green.log red.log", doing(run_triage),
       all +
           Flags{
               {"--markdown", "", "Print a summary for a CI system's page", on(&Options::markdown)},
               {"--annotations", "", "Print GitHub Actions' error annotations",
                on(&Options::annotations)}} +
           reading},
      {"explain", "Show why a log's cause was chosen, and how it was signed",
       "--test test_total job.log", doing(run_explain),
       Flags{{"--test", "NAME", "Show this failed test's signature, not the cause's",
              text(&Options::subject)}} +
           reading},
      {"compare", "Show new, fixed and unchanged failures, with no database", "gcc12.log gcc14.log",
       doing(run_compare),
       json_flag() + all + github_account_flags() + log_flags(two, "The old log and the new one")},
  };
}

Commands commands_on_runs() {
  return {
      {"serve", "Store logs, and serve them and the dashboard over HTTP",
       "--db ci.db --recluster-at 02:00", doing(run_serve),
       database_flag() + serving_flags() + integration_flags() + retention_flags() +
           reading_limit_flags()},
      {"ingest", "Store logs",
       "--server http://127.0.0.1:8750 --job linux --commit 4f2a9c1 job.log", doing(run_ingest),
       project_flags() + upload_flags() + log_flags(some)},
      {"check", "Exit 0 if every failure is excused, 1 if not, 2 if it cannot tell",
       "--job linux --commit 4f2a9c1 --pr 7 --base 09be4d2 job.log", run_check,
       project_flags() +
           Flags{{"--markdown", "", "Print a comment for a pull request", on(&Options::markdown)},
                 {"--run", "ID", "Check this stored run", into(to_positive, &Options::number)}} +
           upload_flags() +
           log_flags(any,
                     "Logs to store and check; with none, the stored runs of --commit or --pr")},
      {"history", "Show a test's rates and results, or which tests broke most runs",
       "--db ci.db tests/test_cart.py::test_total", doing(run_history),
       project_flags() + limit_flag() +
           Flags{{"TEST_NAME", "", "Its name, or the end of it if that is unique",
                  text(&Options::subject)}}},
  };
}

Commands commands_on_clusters() {
  return {
      {"cluster", "Show a cluster's history, or list the largest", "--db ci.db c41d09be4d24f2a9",
       doing(run_cluster),
       project_flags() + limit_flag() + Flags{{"CLUSTER", "", "Its id", text(&Options::subject)}}},
      {"decide", "Title, note, link, resolve, merge or split a cluster",
       "c41d09be4d24f2a9 title 'The rates table is empty'", doing(run_decide),
       project_flags() + author_flag() +
           Flags{{"CLUSTER", "", "Its id", text(&Options::subject), one},
                 {"ACTION", "", "title, note, link, resolve, merge or split", passed_as("action"),
                  one},
                 {"VALUE", "", "The text; the cluster to merge with; the signature to split off",
                  passed_as("value")}}},
      {"undo", "Undo a decision", "12", doing(run_undo),
       project_flags() + author_flag() + number_argument("DECISION")},
      {"recluster", "Cluster all stored failures afresh", "--db ci.db --dry-run",
       doing(run_recluster),
       project_flags() + Flags{{"--backend", "auto|cuda|simd|scalar",
                                "What sketches the lines [auto]", text(&Options::backend)},
                               {"--dry-run", "", "Report what would change, and change nothing",
                                on(&Options::dry_run)}}},
  };
}

Commands quarantine_commands() {
  const Flags expiry{
      {"--expires", "DATE", "When it ends, such as 2027-01-31 [in 30 days]", passed_as("expires")}};
  return {
      {"quarantine", "Excuse or skip tests for a while", "suggest"},
      {"quarantine list", "List the active ones", "--all", doing(run_quarantine_list),
       project_flags() + Flags{{"--all", "", "Expired and released ones too", on(&Options::all)}}},
      {"quarantine add", "Quarantine a test",
       "test_discount --platform linux --reason 'races with the cache'", doing(run_quarantine_add),
       project_flags() + expiry + author_flag() +
           Flags{{"TEST_NAME", "", "Its name, or the end of it if that is unique",
                  passed_as("test"), one},
                 {"--reason", "TEXT", "Why", passed_as("reason"), one},
                 {"--platform", "TEXT", "Only these, separated by commas", passed_as("platform")},
                 {"--cluster", "ID", "Only its failures in this cluster", passed_as("cluster")},
                 {"--link", "URL", "The issue", passed_as("link")}}},
      {"quarantine release", "End a quarantine", "3", doing(run_quarantine_release),
       project_flags() + author_flag() + number_argument("QUARANTINE")},
      {"quarantine suggest", "Suggest tests to quarantine and to release", "--db ci.db",
       doing(run_quarantine_suggest), project_flags()},
      {"quarantine draft", "Draft PyTorch's DISABLED issues for the suggested tests", "--db ci.db",
       doing(run_quarantine_draft), project_flags()},
      {"quarantine export", "Print what makes a runner skip them",
       "pytest --platform linux > quarantined.py", doing(run_quarantine_export),
       project_flags() + Flags{{"FORMAT", "", "pytest, gtest or pytorch", passed_as("format"), one},
                               {"--platform", "TEXT", "Also those quarantined only on this one",
                                passed_as("platform")}}},
      {"quarantine import", "Read PyTorch's DISABLED issues or file", "disabled-tests.json",
       doing(run_quarantine_import),
       project_flags() + expiry + author_flag() +
           Flags{{"FILE", "", "- is standard input", text(&Options::subject), one}}},
  };
}

Commands integration_commands() {
  return {
      {"github", "Work with GitHub Actions", "import octo/shop --since 2026-01-31"},
      {"github import", "Store the logs of a repository's past runs; run it again to resume",
       "octo/shop --since 2026-01-31", doing(run_github_import),
       project_flags() + github_account_flags() + reading_limit_flags() +
           Flags{{"OWNER/REPO", "", "It is also the project, unless one is named",
                  text(&Options::subject), one},
                 {"--since", "DATE", "Such as 2026-01-31", text(&Options::since), one}}},
      {"delivery", "See the server's work with GitHub and chat", "list"},
      {"delivery list", "List those that failed", "--all", doing(run_delivery_list),
       place_flags() + limit_flag() +
           Flags{{"--all", "", "Pending and finished ones too", on(&Options::all)}}},
      {"delivery retry", "Queue one that failed again", "12", doing(run_delivery_retry),
       place_flags() + number_argument("DELIVERY")},
  };
}

Commands worker_commands() {
  return {
      {"worker", "The steps that faultline_dask spreads over machines", "seal"},
      {"worker seal", "Print the version and rules, which must be the writer's",
       "--config faultline.toml", doing(run_worker_seal)},
      {"worker files",
       "List what ingest would take from a folder, each ending in NUL",
       "logs",
       doing(run_worker_files),
       {{"FOLDER", "", "Of logs", each(&Options::logs), one}}},
      {"worker bundle",
       "Parse and compress the files that standard input lists, for the writer to store",
       "<<< 'file=job.log&job=linux' > job.bundle", doing(run_worker_bundle),
       reading_limit_flags()},
      {"worker shard", "Do one shard of a re-clustering, from standard input", "< shard > result",
       doing(run_worker_shard)},
      {"worker relay", "Make the API calls that standard input lists", "--db ci.db",
       doing(run_worker_relay), place_flags()},
  };
}

Commands upkeep_commands() {
  return {
      {"token", "Let clients in", "list"},
      {"token create", "Make a token, and print it this once", "ci --scope ingest --project shop",
       doing(run_token_create),
       place_flags() +
           Flags{{"NAME", "", "What it is for", passed_as("name")},
                 {"--scope", "read|ingest|admin", "What it may do; may be repeated",
                  passed_as("scope"), some},
                 {"--project", "NAME", "Only in this project", passed_as("project")},
                 {"--pull-requests-only", "", "Its uploads cannot change trunk's history",
                  passed_as("pull_requests_only")}}},
      {"token list", "List the tokens, without their secrets", "--db ci.db", doing(run_token_list),
       place_flags()},
      {"token revoke", "Stop a token from working", "ci", doing(run_token_revoke),
       place_flags() + Flags{{"TOKEN", "", "Its name or number", text(&Options::subject), one}}},
      {"delete", "Erase a run and all that only it said, as for a leaked secret", "812",
       doing(run_delete), project_flags() + number_argument("RUN")},
      {"prune", "Remove old runs now, keeping daily counts and decisions", "--keep-days 90",
       doing(run_prune), place_flags() + retention_flags()},
      {"backup", "Copy a database, even while it is served", "--db ci.db ci-monday.db",
       doing(run_backup),
       database_flag() + Flags{{"COPY", "", "The file to make", text(&Options::subject), one}}},
      {"doctor", "Check a database; exit 1 if it is damaged", "--db ci.db", run_doctor,
       database_flag()},
      {"manual", "Print the manual page", "| man -l -", doing(run_manual)},
      {"completions",
       "Print a shell's completions",
       "bash",
       doing(run_completions),
       {{"SHELL", "", "bash, zsh or fish", text(&Options::subject), one}}},
  };
}

}  // namespace

std::span<const Command> all_commands() {
  static const Commands commands = [] {
    Commands all;
    for (const auto group :
         {commands_without_a_database, commands_on_runs, commands_on_clusters, quarantine_commands,
          integration_commands, worker_commands, upkeep_commands}) {
      std::ranges::move(group(), std::back_inserter(all));
    }
    for (Command& command : all) {
      if (command.run) {
        command.flags.push_back({"--config", "FILE",
                                 "Options and rules [faultline.toml, if there is one]",
                                 text(&Options::config)});
      }
    }
    return all;
  }();
  return commands;
}

}  // namespace faultline::cli
