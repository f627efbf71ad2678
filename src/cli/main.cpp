#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/terminal.h"

namespace faultline::cli {
namespace {

constexpr int could_not_do_it = 2;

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
  }

  int run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : could_not_do_it;
    }
    if (chosen_ == nullptr) {
      std::cerr << app_.help();
      return could_not_do_it;
    }
    chosen_(options_);
    return 0;
  }

 private:
  CLI::App& add(const std::string& name, const std::string& summary, const std::string& example,
                void (*action)(const Options&)) {
    CLI::App& command = *app_.add_subcommand(name, summary);
    command.footer("Example:\n  faultline " + name + " " + example);
    command.callback([this, action] { chosen_ = action; });
    command
        .add_option("--config", options_.config, "Your own rules [faultline.toml, if there is one]")
        ->type_name("FILE")
        ->envname("FAULTLINE_CONFIG");
    return command;
  }

  void add_json(CLI::App& command) { command.add_flag("--json", options_.json, "Print JSON"); }

  void add_logs(CLI::App& command) {
    command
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
        .add_option("--test", options_.test, "Show this failed test's signature, not the cause's")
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
    for (const auto& [name, help] : std::initializer_list<std::pair<std::string, std::string>>{
             {"project", "Keeps tests and clusters apart from other projects' [default]"},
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
      const auto keep = [this, field = name](const std::vector<std::string>& values) {
        for (const std::string& value : values) options_.run_fields.emplace_back(field, value);
      };
      command
          .add_option_function<std::vector<std::string>>(
              dashed == name ? "--" + name : concat({"--", dashed, ",--", name}), keep, help)
          ->type_name("TEXT")
          ->allow_extra_args(false);
    }
    add_logs(command);
  }

  void add_history() {
    CLI::App& command = add("history", "Show a test's results, newest first",
                            "--db ci.db tests/test_cart.py::test_total", run_history);
    add_place(command);
    command.add_option("--project", options_.project, "Look only in this project")
        ->type_name("NAME");
    command.add_option("--limit", options_.limit, "How many results [20]")->type_name("N");
    command.add_option("TEST_NAME", options_.test, "Its name, or the end of it if that is unique")
        ->required()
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

  CLI::App app_{
      "Reads CI logs, finds every failure and its cause, and groups those that are one problem.",
      "faultline"};
  Options options_;
  void (*chosen_)(const Options&) = nullptr;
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
