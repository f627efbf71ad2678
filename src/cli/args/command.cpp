#include "cli/args/command.h"

#include "base/text.h"

namespace faultline::cli {

std::string_view Command::group() const { return contains(name, " ") ? before(name, " ") : ""; }

std::string_view Command::last_word() const {
  return contains(name, " ") ? after(name, " ") : name;
}

void CommandList::add_group(CommandHelp help) { commands_.push_back({help}); }

void CommandList::add_command(CommandHelp help, Flags flags, CommonOptions& options,
                              std::function<int()> run) {
  flags.push_back(
      {"--config", "FILE", "Options and rules [faultline.toml, if there is one]", &options.config});
  commands_.push_back({help, std::move(flags), std::move(run)});
}

}  // namespace faultline::cli
