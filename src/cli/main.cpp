#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/args/ci_environment.h"
#include "cli/args/settings.h"
#include "faultline/error.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

CLI::Option* declare(CLI::App& command, const Flag& flag) {
  using enum Flag::Count;
  std::string names = flag.name;
  if (!flag.alias.empty()) names += "," + flag.alias;
  if (!flag.is_argument() && flag.value.empty()) {
    return command.add_flag(names)->description(flag.help);
  }

  CLI::Option* const option =
      command.add_option(names)->description(flag.help)->type_name(flag.value);
  option->required(flag.count != optional && flag.count != any);
  if (flag.count == two) return option->expected(2);
  if (flag.count != some && flag.count != any) return option;
  return flag.is_argument() ? option->expected(1, -1)->allow_extra_args() : option->take_all();
}

void declare(CLI::App& app, const Command& command) {
  CLI::App& parent = contains(command.name, " ")
                         ? *app.get_subcommand(std::string(before(command.name, " ")))
                         : app;
  CLI::App& own =
      *parent.add_subcommand(command.name.substr(command.name.rfind(' ') + 1), command.summary);
  own.footer("Example:\n  faultline " + command.name + " " + command.example);
  if (!command.run) own.require_subcommand(1);
  for (const Flag& flag : command.flags) {
    if (flag.source != Flag::Source::secret) declare(own, flag);
  }
}

Options options_from(const CLI::App& parsed, const Command& command) {
  Options options;
  options.github.account = github_account_in_environment();
  std::set<std::string> given;
  for (const Flag& flag : command.flags) {
    if (flag.source == Flag::Source::secret) continue;
    for (const std::string& value : parsed.get_option(flag.name)->results()) {
      set_flag(flag, value, flag.name, options);
      given.insert(flag.name);
    }
    if (flag.name == "--by" && !given.contains(flag.name)) flag.set(options, environment("USER"));
  }
  for (const auto& [one, other] : {std::pair("--db", "--server"),
                                   {"--json", "--markdown"},
                                   {"--json", "--annotations"},
                                   {"--markdown", "--annotations"}}) {
    if (given.contains(one) && given.contains(other)) {
      throw Error(Error::Code::invalid, concat({one, " excludes ", other}));
    }
  }
  apply_settings(command, std::move(given), options);
  return options;
}

int run(int argc, const char* const* argv) {
  CLI::App app(std::string(purpose), "faultline");
  app.set_version_flag(
      "--version", concat({"faultline " FAULTLINE_VERSION "\nback ends: ", built_in_backends()}));
  app.require_subcommand(0, 1);
  app.footer("Start with: faultline triage job.log");
  for (const Command& command : all_commands()) declare(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : could_not_do_it;
  }

  std::string name;
  const CLI::App* parsed = &app;
  while (!parsed->get_subcommands().empty()) {
    parsed = parsed->get_subcommands().front();
    extend(name, " ", parsed->get_name());
  }
  if (name.empty()) {
    std::cerr << app.help();
    return could_not_do_it;
  }
  const Command& command = *std::ranges::find(all_commands(), name, &Command::name);
  return command.run(options_from(*parsed, command));
}

}  // namespace
}  // namespace faultline::cli

int main(int argc, char** argv) {
  try {
    std::signal(SIGXFSZ, SIG_IGN);          // a limit on file size is then a full disk, not a crash
    spdlog::set_level(spdlog::level::off);  // only the server logs; commands print their errors
    return faultline::cli::run(argc, argv);
  } catch (const std::exception& error) {
    faultline::print_error(error.what());
    return faultline::cli::could_not_do_it;
  }
}
