#include <fmt/core.h>
#include <map>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "faultline/error.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

struct CompletionsOptions : CommonOptions {
  std::string shell;
};

Flags completions_flags(CompletionsOptions& options) {
  return {{"SHELL", "", "bash, zsh or fish", &options.shell, Flag::Count::one}};
}

/// A subcommand or a flag that the shell can offer.
struct Completion {
  std::string_view word;
  std::string_view help;
};

/// What may follow each command; the key "" is the program itself. The order is descending, so that
/// "token create" comes before "token" and a shell's `case` tries the longer name first.
using Completions = std::map<std::string_view, std::vector<Completion>, std::greater<>>;

Completions all_completions() {
  Completions completions;
  for (const Command& command : all_commands()) {
    completions[command.group()].push_back({command.last_word(), command.summary});
    for (const Flag& flag : command.flags) {
      if (!flag.is_positional() && !flag.is_secret()) {
        completions[command.name].push_back({flag.name, flag.help});
      }
    }
  }
  return completions;
}

/// The arms of a shell `case` that sets `choices` to what may follow the words typed so far.
std::string case_arms() {
  std::string arms;
  for (const auto& [command, completions] : all_completions()) {
    std::string words;
    for (const auto& [word, help] : completions) extend(words, " ", word);
    arms += fmt::format("    '{}'*) choices=({}) ;;\n",
                        command.empty() ? "" : concat({command, " "}), words);
  }
  return arms;
}

// Both scripts offer a command's flags only once a dash has been typed, and file names otherwise.
constexpr std::string_view bash_script = R"(_faultline() {{
  local choices current=${{COMP_WORDS[COMP_CWORD]}}
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  [[ ${{choices[0]}} == -* && $current != -* ]] && return
  mapfile -t COMPREPLY < <(compgen -W "${{choices[*]}}" -- "$current")
}}
complete -o default -F _faultline faultline
)";
constexpr std::string_view zsh_script = R"(#compdef faultline
local -a choices
case "${{words[2,CURRENT-1]}} " in
{}esac
if [[ $choices[1] == -* && $PREFIX != -* ]]; then _files; else compadd -a choices; fi
)";

std::string fish_script() {
  std::string script;
  for (const auto& [command, completions] : all_completions()) {
    std::string condition = command.empty() ? "__fish_use_subcommand" : "";
    for (const std::string_view word : split(command, " ")) {
      extend(condition, "; and ", concat({"__fish_seen_subcommand_from ", word}));
    }
    for (const auto& [word, help] : completions) {
      script += fmt::format(
          "complete -c faultline -n '{}' {} -d '{}'\n", condition,
          word.starts_with('-') ? concat({"-l ", after(word, "--")}) : concat({"-a ", word}),
          replace_all(help, "'", "\\'"));
    }
  }
  return script;
}

void run_completions(const CompletionsOptions& options) {
  if (options.shell == "bash") return print(fmt::format(bash_script, case_arms()));
  if (options.shell == "zsh") return print(fmt::format(zsh_script, case_arms()));
  if (options.shell == "fish") return print(fish_script());
  throw Error(Error::Code::invalid,
              "the shell must be bash, zsh or fish, not '" + options.shell + "'");
}

}  // namespace

void add_completions_command(CommandList& commands) {
  commands.add({"completions", "Print a shell's completions", "bash"}, completions_flags,
               run_completions);
}

}  // namespace faultline::cli
