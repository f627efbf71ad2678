#include <fmt/format.h>
#include <map>

#include "cli/args/flag.h"
#include "report/terminal.h"

namespace faultline::cli {
namespace {

std::string as_roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string roff_item(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", as_roff(trim(term)), as_roff(text));
}

}  // namespace

void run_manual(const Options& /*options*/) {
  std::string page = fmt::format(R"(.TH FAULTLINE 1 "" "faultline {}"
.SH NAME
faultline \- triage CI logs
.SH SYNOPSIS
\fBfaultline\fR \fICOMMAND\fR [\fIOPTION\fR]...
.SH DESCRIPTION
{}
.SH COMMANDS
)",
                                 FAULTLINE_VERSION, as_roff(purpose));
  std::map<std::string, std::string> variables;
  for (const Command& command : all_commands()) {
    if (!command.run) continue;
    page +=
        fmt::format(".SS {}\n{}.\n.PP\n{}\n", as_roff(command.name), as_roff(command.summary),
                    as_roff(concat({"Example: faultline ", command.name, " ", command.example})));
    for (const Flag& flag : command.flags) {
      if (flag.source != Flag::Source::secret) {
        page += roff_item(flag.name + " " + flag.value, flag.help);
      }
      if (flag.source != Flag::Source::command_line) {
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

}  // namespace faultline::cli
