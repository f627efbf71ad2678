// CLI11 is slow to compile, so only this file includes it, and it only collects strings.

#include "cli/args/command_line.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <span>
#include <sstream>

#include "base/escaping.h"
#include "base/text.h"
#include "cli/args/settings.h"

namespace faultline::cli {
namespace {

void declare_flag(CLI::App& parser, const Flag& flag) {
  using enum Flag::Count;
  constexpr int unlimited = -1;
  std::string names(flag.name);
  if (!flag.alias.empty()) extend(names, ",", flag.alias);
  const std::string help(flag.help);
  if (!flag.is_positional() && flag.placeholder.empty()) {
    parser.add_flag(names)->description(help);
    return;
  }

  CLI::Option& option = *parser.add_option(names);
  option.description(help)->type_name(std::string(flag.placeholder));
  option.required(flag.count != optional && flag.count != any);
  const bool is_repeated = flag.count == one_or_more || flag.count == any;
  if (flag.count == two) {
    option.expected(2);
  } else if (is_repeated && flag.is_positional()) {
    option.expected(1, unlimited)->allow_extra_args();
  } else if (is_repeated) {
    option.take_all();
  }
}

/// Declaring every command's flags would slow each start, so only a command that is named in
/// `words` gets them.
void declare_command(CLI::App& app, const Command& command, std::span<const char* const> words) {
  CLI::App& parent =
      command.group().empty() ? app : *app.get_subcommand(std::string(command.group()));
  CLI::App& parser =
      *parent.add_subcommand(std::string(command.last_word()), std::string(command.summary));
  parser.footer(concat({"Example:\n  faultline ", command.name, " ", command.example}));
  if (command.is_group()) parser.require_subcommand(1);
  if (std::ranges::none_of(words, [&](const char* word) { return word == command.last_word(); })) {
    return;
  }
  for (const Flag& flag : command.flags) {
    if (!flag.is_secret()) declare_flag(parser, flag);
  }
}

Arguments arguments_given(const CLI::App& parser, const Command& command) {
  Arguments arguments;
  for (const Flag& flag : command.flags) {
    if (flag.is_secret()) continue;
    const std::vector<std::string>& values = parser.get_option(std::string(flag.name))->results();
    if (!values.empty()) arguments[flag.name] = values;
  }
  return arguments;
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const CommandList& commands,
                     const std::string& version) {
  CLI::App app(std::string(program_summary), "faultline");
  app.set_version_flag("--version", version);
  app.require_subcommand(0, 1);
  app.footer("Start with: faultline triage job.log");
  for (const Command& command : commands) declare_command(app, command, {argv, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    // CLI11 also throws for --help and --version, with the status 0.
    std::ostringstream complaint;
    const int status = app.exit(error, std::cout, complaint);
    std::cerr << escape_for_display(complaint.str());
    return status == 0 ? exit_success : exit_error;
  }

  std::string name;
  const CLI::App* parser = &app;
  while (!parser->get_subcommands().empty()) {
    parser = parser->get_subcommands().front();
    extend(name, " ", parser->get_name());
  }
  if (name.empty()) {
    std::cerr << app.help();
    return exit_error;
  }
  const Command& command = *std::ranges::find(commands, name, &Command::name);
  set_options(command, arguments_given(*parser, command), commands);
  return command.run();
}

}  // namespace faultline::cli
