#include <fmt/core.h>
#include <map>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

/// Escapes text for roff. The leading `\&` keeps a dot at its start from being read as a request.
std::string as_roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string roff_item(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", as_roff(trim(term)), as_roff(text));
}

void run_manual(const CommonOptions& /*options*/) {
  std::string page = fmt::format(R"(.TH FAULTLINE 1 "" "faultline {}"
.SH NAME
faultline \- triage CI logs
.SH SYNOPSIS
\fBfaultline\fR \fICOMMAND\fR [\fIOPTION\fR]...
.SH DESCRIPTION
{}
.SH COMMANDS
)",
                                 FAULTLINE_VERSION, as_roff(program_summary));
  std::map<std::string, std::string> variables;
  for (const Command& command : all_commands()) {
    if (command.is_group()) continue;
    page +=
        fmt::format(".SS {}\n{}.\n.PP\n{}\n", as_roff(command.name), as_roff(command.summary),
                    as_roff(concat({"Example: faultline ", command.name, " ", command.example})));
    for (const Flag& flag : command.flags) {
      if (!flag.is_secret()) {
        page += roff_item(concat({flag.name, " ", flag.placeholder}), flag.help);
      }
      if (flag.is_setting()) {
        variables.emplace(flag.variable() + ", " + flag.key(), flag.help);
      }
    }
  }
  page += R"(.SH ENVIRONMENT
An option that is not on the command line is taken from its variable,
or else from its key in the [options] table of the configuration file.
)";
  for (const auto& [names, help] : variables) page += roff_item(names, help);
  print(page + roff_item("FAULTLINE_CONFIG", "The configuration file [faultline.toml]") +
        R"(.SH EXIT STATUS
0 if the command did its job, whatever the log says, and 2 if it could not.
\fBcheck\fR and \fBdoctor\fR exit 1 for a bad finding.
)");
}

}  // namespace

void add_manual_command(CommandList& commands) {
  commands.add({"manual", "Print the manual page", "| man -l -"}, no_flags, run_manual);
}

}  // namespace faultline::cli
