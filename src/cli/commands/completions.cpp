#include <fmt/format.h>
#include <map>

#include "cli/args/flag.h"
#include "faultline/error.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

/// What may follow each command, or "" for the program itself: a word and its help.
using Followers =
    std::map<std::string, std::vector<std::pair<std::string, std::string>>, std::greater<>>;

Followers followers_of_commands() {
  Followers followers;
  for (const Command& command : all_commands()) {
    const std::size_t space = command.name.rfind(' ');
    followers[space == npos ? "" : command.name.substr(0, space)].emplace_back(
        command.name.substr(space + 1), command.summary);
    for (const Flag& flag : command.flags) {
      if (!flag.is_argument() && flag.source != Flag::Source::secret) {
        followers[command.name].emplace_back(flag.name, flag.help);
      }
    }
  }
  return followers;
}

/// The arms of a `case` that sets `choices`. A command's come before its group's.
std::string case_arms() {
  std::string arms;
  for (const auto& [command, followers] : followers_of_commands()) {
    std::string words;
    for (const auto& [word, help] : followers) extend(words, " ", word);
    arms +=
        fmt::format("    '{}'*) choices=({}) ;;\n", command.empty() ? "" : command + " ", words);
  }
  return arms;
}

// In both, a command's flags are offered only after a dash, and files otherwise.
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
  for (const auto& [command, followers] : followers_of_commands()) {
    std::string condition = command.empty() ? "__fish_use_subcommand" : "";
    for (const std::string_view word : split(command, " ")) {
      extend(condition, "; and ", concat({"__fish_seen_subcommand_from ", word}));
    }
    for (const auto& [word, help] : followers) {
      script += fmt::format("complete -c faultline -n '{}' {} -d '{}'\n", condition,
                            word.starts_with('-') ? "-l " + word.substr(2) : "-a " + word,
                            replace_all(help, "'", "\\'"));
    }
  }
  return script;
}

}  // namespace

void run_completions(const Options& options) {
  if (options.subject == "bash") return print(fmt::format(bash_script, case_arms()));
  if (options.subject == "zsh") return print(fmt::format(zsh_script, case_arms()));
  if (options.subject == "fish") return print(fish_script());
  throw Error(Error::Code::invalid,
              "the shell must be bash, zsh or fish, not '" + options.subject + "'");
}

}  // namespace faultline::cli
