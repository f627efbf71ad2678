#include "cli/args/settings.h"

#include <toml++/toml.h>
#include <filesystem>
#include <set>
#include <sstream>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

struct Setting {
  std::string value;
  /// The variable, or the file and line, for error messages.
  std::string origin;
};
/// What one source sets, by Flag::key().
using Settings = std::map<std::string, Setting>;

Settings settings_in_environment(const Command& command) {
  Settings found;
  for (const Flag& flag : command.flags) {
    const std::string value = flag.is_setting() ? environment(flag.variable()) : "";
    if (!value.empty()) found[flag.key()] = {value, flag.variable()};
  }
  return found;
}

bool is_known_key(std::string_view key, const CommandList& commands) {
  return std::ranges::any_of(commands, [&](const Command& command) {
    return std::ranges::any_of(
        command.flags, [&](const Flag& flag) { return flag.is_setting() && flag.key() == key; });
  });
}

std::string file_and_line(const std::string& file, const toml::source_region& where) {
  return concat({file, ":", std::to_string(where.begin.line), ":"});
}

Settings settings_in_file(const std::string& file, const CommandList& commands) try {
  if (file.empty()) return {};
  if (!std::filesystem::is_regular_file(file)) {
    throw Error(Error::Code::not_found, "cannot read the rules in " + file);
  }
  const toml::table document = toml::parse_file(file);
  const toml::table* const table = document["options"].as_table();
  if (table == nullptr) return {};
  Settings found;
  for (const auto& [name, node] : *table) {
    const std::string key = replace_all(name.str(), "-", "_");
    const std::string origin = concat({file_and_line(file, name.source()), " '", name.str(), "'"});
    if (!is_known_key(key, commands)) {
      throw Error(Error::Code::invalid,
                  origin + " is not an option; `faultline manual` lists them");
    }
    if (!node.is_value()) {
      throw Error(Error::Code::invalid, origin + " must be a string, a number, true or false");
    }
    std::ostringstream written;
    written << toml::node_view(node);
    found[key] = {node.value_exact<std::string>().value_or(written.str()), origin};
  }
  return found;
} catch (const toml::parse_error& error) {
  throw Error(Error::Code::invalid,
              concat({file_and_line(file, error.source()), " ", error.description()}));
}

/// Empty if there is none.
std::string find_config_file(const Arguments& arguments) {
  const auto given = arguments.find("--config");
  if (given != arguments.end() && !given->second.back().empty()) return given->second.back();
  if (std::string file = environment("FAULTLINE_CONFIG"); !file.empty()) return file;
  return std::filesystem::exists("faultline.toml") ? "faultline.toml" : "";
}

void refuse_conflicting_flags(const Arguments& arguments) {
  for (const auto& [one, other] : {std::pair("--db", "--server"),
                                   {"--json", "--markdown"},
                                   {"--json", "--annotations"},
                                   {"--markdown", "--annotations"},
                                   {"--brief", "--all"},
                                   {"--brief", "--json"},
                                   {"--brief", "--markdown"},
                                   {"--brief", "--annotations"}}) {
    if (arguments.contains(one) && arguments.contains(other)) {
      throw Error(Error::Code::invalid, concat({one, " excludes ", other}));
    }
  }
}

/// Sets the flags that `source` has and that are not yet in `already_set`, and adds them to it.
void set_remaining_flags(const Command& command, const Settings& source,
                         std::set<std::string_view>& already_set) {
  // A database and a server are alternatives, so a source that names either one decides both.
  if (already_set.contains("--db") || already_set.contains("--server")) {
    already_set.insert({"--db", "--server"});
  }
  for (const Flag& flag : command.flags) {
    const auto found = flag.is_setting() ? source.find(flag.key()) : source.end();
    if (found == source.end() || already_set.contains(flag.name)) continue;
    // A secret that was read from a file often ends in a line break.
    std::string_view value = trim(found->second.value);
    while (value.ends_with('\n') || value.ends_with('\r')) value.remove_suffix(1);
    flag.set(std::string(value), found->second.origin);
    already_set.insert(flag.name);
  }
}

}  // namespace

void set_options(const Command& command, const Arguments& arguments, const CommandList& commands) {
  std::set<std::string_view> already_set;
  for (const Flag& flag : command.flags) {
    const auto given = arguments.find(flag.name);
    if (given == arguments.end()) continue;
    for (const std::string& value : given->second) flag.set(value, flag.name);
    already_set.insert(flag.name);
  }
  refuse_conflicting_flags(arguments);

  const std::string config = find_config_file(arguments);
  std::ranges::find(command.flags, "--config", &Flag::name)->set(config, "--config");
  const Settings in_file = settings_in_file(config, commands);
  set_remaining_flags(command, settings_in_environment(command), already_set);
  set_remaining_flags(command, in_file, already_set);
}

}  // namespace faultline::cli
