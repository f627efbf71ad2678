#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"

namespace faultline::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "faultline " FAULTLINE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Start with: faultline triage job.log");
    add_triage();
    add_explain();
    add_serve();
    add_ingest();
    add_history();
    add_recluster();
    add_check();
    add_compare();
    add_clusters();
    add_quarantine();
  }

  int run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : could_not_do_it;
    }
    if (!chosen_) {
      std::cerr << app_.help();
      return could_not_do_it;
    }
    return chosen_();
  }

 private:
  template <typename Action>
  CLI::App& add(const std::string& name, const std::string& summary, const std::string& example,
                Action action) {
    CLI::App& parent =
        contains(name, " ") ? *app_.get_subcommand(std::string(before(name, " "))) : app_;
    CLI::App& command = *parent.add_subcommand(name.substr(name.rfind(' ') + 1), summary);
    command.footer("Example:\n  faultline " + name + " " + example);
    command.callback([this, action] {
      chosen_ = [this, action] {
        if constexpr (std::is_void_v<decltype(action(options_))>) {
          action(options_);
          return 0;
        } else {
          return action(options_);
        }
      };
    });
    command
        .add_option("--config", options_.config, "Your own rules [faultline.toml, if there is one]")
        ->type_name("FILE")
        ->envname("FAULTLINE_CONFIG");
    return command;
  }

  /// A flag, or if `flags` has no dashes an argument, that goes to the API as `parameter`.
  CLI::Option* pass_on(CLI::App& command, const std::string& flags, const std::string& parameter,
                       const std::string& help) {
    const auto keep = [this, parameter](const std::vector<std::string>& values) {
      for (const std::string& value : values) options_.parameters.emplace_back(parameter, value);
      return true;
    };
    return command.add_option(flags, CLI::callback_t(keep), help)
        ->type_name(flags.starts_with('-') ? "TEXT" : "")
        ->expected(1)
        ->allow_extra_args(false);
  }

  void add_author(CLI::App& command) {
    pass_on(command, "--by", "by", "Who decides")->envname("USER");
  }

  void add_limit(CLI::App& command) {
    command.add_option("--limit", options_.limit, "How many to list [20]")->type_name("N");
  }

  void add_json(CLI::App& command) { command.add_flag("--json", options_.json, "Print JSON"); }

  CLI::Option* add_logs(CLI::App& command) {
    return command
        .add_option("LOG", options_.logs, "Logs, archives or folders of them; - is standard input")
        ->required()
        ->type_name("");
  }

  void add_reading(CLI::App& command) {
    add_json(command);
    command.add_option("--outcome", options_.outcome, "What the CI system already knows")
        ->type_name("failed|passed");
    command
        .add_option("--baseline", options_.baselines,
                    "A passing log; what it prints is not a cause")
        ->type_name("PASSING_LOG")
        ->allow_extra_args(false);
    add_logs(command);
  }

  void add_place(CLI::App& command) {
    add_json(command);
    auto* file = command.add_option("--db", options_.database, "Use this database [faultline.db]")
                     ->type_name("FILE");
    command.add_option("--server", options_.server, "Use this running server")
        ->type_name("URL")
        ->excludes(file);
    command
        .add_option("--project", options_.project,
                    "Keeps tests and clusters apart from other projects'")
        ->type_name("NAME");
  }

  void add_triage() {
    CLI::App& command = add("triage", "Find and cluster the failures in logs, with no database",
                            "--baseline green.log red.log", run_triage);
    command.add_flag("--all", options_.all, "List every cluster and test, not one screen of them");
    add_reading(command);
  }

  void add_explain() {
    CLI::App& command = add("explain", "Show why a log's cause was chosen, and how it was signed",
                            "--test test_total job.log", run_explain);
    command
        .add_option("--test", options_.subject,
                    "Show this failed test's signature, not the cause's")
        ->type_name("NAME");
    add_reading(command);
  }

  void add_serve() {
    CLI::App& command = add("serve", "Store and serve logs over HTTP",
                            "--db ci.db --recluster-at 02:00", run_serve);
    command.add_option("--db", options_.database, "The database, made if need be [faultline.db]")
        ->type_name("FILE");
    command.add_option("--listen", options_.serving.listen, "A loopback address [127.0.0.1:8750]")
        ->type_name("HOST:PORT");
    command
        .add_option("--recluster-at", options_.recluster_at,
                    "Re-cluster every day at this local time")
        ->type_name("HH:MM");
  }

  void add_ingest() {
    CLI::App& command =
        add("ingest", "Store logs",
            "--server http://127.0.0.1:8750 --job linux --commit 4f2a9c1 job.log", run_ingest);
    add_place(command);
    add_run_fields(command);
    add_logs(command);
  }

  void add_run_fields(CLI::App& command) {
    for (const auto& [name, help] : std::initializer_list<std::pair<std::string, std::string>>{
             {"job", "The CI job's name"},
             {"commit", "The commit that was tested"},
             {"branch", "Its branch"},
             {"pr", "The pull request's number"},
             {"base", "The commit that the pull request is based on"},
             {"attempt", "1 for the first try, 2 for a re-run [1]"},
             {"platform", "Such as linux-x86_64"},
             {"outcome", "failed or passed, if the CI system knows"},
             {"started_at", "When the job started, such as 2025-01-31T08:15:00Z"},
             {"commit_time", "When the commit was made"},
             {"url", "A link to the job"},
             {"label", "Any tag, such as toolchain:foss-2023a; may be repeated"}}) {
      const std::string dashed = replace_all(name, "_", "-");
      pass_on(command, dashed == name ? "--" + name : concat({"--", dashed, ",--", name}), name,
              help)
          ->take_all();
    }
  }

  void add_history() {
    CLI::App& command =
        add("history", "Show a test's rates and results, or which tests broke most runs",
            "--db ci.db tests/test_cart.py::test_total", run_history);
    add_place(command);
    add_limit(command);
    command
        .add_option("TEST_NAME", options_.subject, "Its name, or the end of it if that is unique")
        ->type_name("");
  }

  void add_recluster() {
    CLI::App& command = add("recluster", "Cluster all stored failures afresh",
                            "--db ci.db --dry-run", run_recluster);
    add_place(command);
    command.add_option("--backend", options_.backend, "What sketches the lines [auto]")
        ->type_name("auto|cuda|simd|scalar");
    command.add_flag("--dry-run", options_.dry_run, "Report what would change, and change nothing");
  }

  void add_check() {
    CLI::App& command =
        add("check", "Exit 0 if every failure is excused, 1 if not, 2 if it cannot tell",
            "--job linux --commit 4f2a9c1 --pr 7 --base 09be4d2 job.log", run_check);
    add_place(command);
    command.add_flag("--markdown", options_.markdown, "Print a comment for a pull request")
        ->excludes("--json");
    command.add_option("--run", options_.number, "Check this stored run")->type_name("ID");
    add_run_fields(command);
    add_logs(command)->required(false)->description(
        "Logs to store and check; with none, the stored runs of --commit or --pr");
  }

  void add_compare() {
    CLI::App& command = add("compare", "Show new, fixed and unchanged failures, with no database",
                            "gcc12.log gcc14.log", run_compare);
    add_json(command);
    command.add_flag("--all", options_.all, "List every cluster and test");
    add_logs(command)->description("The old log and the new one")->expected(2);
  }

  void add_clusters() {
    CLI::App& show = add("cluster", "Show a cluster's history, or list the largest",
                         "--db ci.db c41d09be4d24f2a9", run_cluster);
    add_place(show);
    add_limit(show);
    show.add_option("CLUSTER", options_.subject, "Its id")->type_name("");

    CLI::App& decide = add("decide", "Title, note, link, resolve, merge or split a cluster",
                           "c41d09be4d24f2a9 title 'The rates table is empty'", run_decide);
    add_place(decide);
    add_author(decide);
    decide.add_option("CLUSTER", options_.subject, "Its id")->required()->type_name("");
    pass_on(decide, "ACTION", "action", "title, note, link, resolve, merge or split")->required();
    pass_on(decide, "VALUE", "value",
            "The text; the cluster to merge with; the signature to split off");

    CLI::App& undo = add("undo", "Undo a decision", "12", run_undo);
    add_place(undo);
    add_author(undo);
    undo.add_option("DECISION", options_.number, "Its number")->required()->type_name("");
  }

  void add_quarantine() {
    app_.add_subcommand("quarantine", "Excuse or skip tests for a while")
        ->require_subcommand(1)
        ->footer("Example:\n  faultline quarantine suggest");
    const auto add_action = [this](const std::string& name, const std::string& summary,
                                   const std::string& example,
                                   void (*action)(const Options&)) -> CLI::App& {
      CLI::App& command = add("quarantine " + name, summary, example, action);
      add_place(command);
      return command;
    };
    const std::string expiry = "When it ends, such as 2027-01-31 [in 30 days]";
    add_action("list", "List the active ones", "--all", run_quarantine_list)
        .add_flag("--all", options_.all, "Expired and released ones too");

    CLI::App& start = add_action("add", "Quarantine a test",
                                 "test_total --platform linux --reason 'races with the cache'",
                                 run_quarantine_add);
    pass_on(start, "TEST_NAME", "test", "Its name, or the end of it if that is unique")->required();
    pass_on(start, "--reason", "reason", "Why")->required();
    pass_on(start, "--platform", "platform", "Only these, separated by commas");
    pass_on(start, "--cluster", "cluster", "Only its failures in this cluster");
    pass_on(start, "--link", "link", "The issue");
    pass_on(start, "--expires", "expires", expiry);
    add_author(start);

    CLI::App& release = add_action("release", "End a quarantine", "3", run_quarantine_release);
    release.add_option("QUARANTINE", options_.number, "Its number")->required()->type_name("");
    add_author(release);

    add_action("suggest", "Suggest tests to quarantine and to release", "--db ci.db",
               run_quarantine_suggest);
    add_action("draft", "Draft PyTorch's DISABLED issues for the suggested tests", "--db ci.db",
               run_quarantine_draft);

    CLI::App& write = add_action("export", "Print what makes a runner skip them",
                                 "pytest --platform linux > quarantined.py", run_quarantine_export);
    pass_on(write, "FORMAT", "format", "pytest, gtest or pytorch")->required();
    pass_on(write, "--platform", "platform", "Also those quarantined only on this one");

    CLI::App& read = add_action("import", "Read PyTorch's DISABLED issues or file",
                                "disabled-tests.json", run_quarantine_import);
    read.add_option("FILE", options_.subject, "- is standard input")->required()->type_name("");
    pass_on(read, "--expires", "expires", expiry);
    add_author(read);
  }

  CLI::App app_{
      "Reads CI logs, finds every failure and its cause, and groups those that are one problem.",
      "faultline"};
  Options options_;
  std::function<int()> chosen_;
};

}  // namespace

Rules Options::load_rules() const {
  if (!config.empty()) return Rules::load(config);
  return std::filesystem::exists("faultline.toml") ? Rules::load("faultline.toml") : Rules();
}

}  // namespace faultline::cli

int main(int argc, char** argv) {
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt("faultline"));
    spdlog::set_pattern("%Y-%m-%d %H:%M:%S %^%l%$ %v");
    spdlog::set_level(spdlog::level::off);  // only the server logs; commands print their errors
    return faultline::cli::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    faultline::cli::print_error(error.what());
    return faultline::cli::could_not_do_it;
  }
}
