#include "cli/args/settings.h"

#include <toml++/toml.h>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "faultline/error.h"

namespace faultline::cli {
namespace {

struct Setting {
  std::string value;
  std::string origin;
};
/// By Flag::key.
using Layer = std::map<std::string, Setting>;

bool is_setting(const Flag& flag) { return flag.source != Flag::Source::command_line; }

Layer layer_of_environment(const Command& command) {
  Layer layer;
  for (const Flag& flag : command.flags) {
    const std::string value = is_setting(flag) ? environment(flag.variable()) : "";
    if (!value.empty()) layer[flag.key()] = {value, flag.variable()};
  }
  return layer;
}

bool is_any_commands_setting(std::string_view key) {
  return std::ranges::any_of(all_commands(), [&](const Command& command) {
    return std::ranges::any_of(
        command.flags, [&](const Flag& flag) { return is_setting(flag) && flag.key() == key; });
  });
}

std::string origin_of(const toml::source_region& where, const std::string& file) {
  return concat({file, ":", std::to_string(where.begin.line), ":"});
}

Layer layer_of_file(const std::string& file) try {
  if (!std::filesystem::is_regular_file(file)) {
    throw Error(Error::Code::not_found, "cannot read the rules in " + file);
  }
  const toml::table document = toml::parse_file(file);
  Layer layer;
  const toml::table* const table = document["options"].as_table();
  if (table == nullptr) return layer;
  for (const auto& [name, node] : *table) {
    const std::string key = replace_all(name.str(), "-", "_");
    const std::string origin = concat({origin_of(name.source(), file), " '", name.str(), "'"});
    if (!is_any_commands_setting(key)) {
      throw Error(Error::Code::invalid,
                  origin + " is not an option; `faultline manual` lists them");
    }
    if (!node.is_value()) {
      throw Error(Error::Code::invalid, origin + " must be a string, a number, true or false");
    }
    std::ostringstream written;
    written << toml::node_view(node);
    layer[key] = {node.value_exact<std::string>().value_or(written.str()), origin};
  }
  return layer;
} catch (const toml::parse_error& error) {
  throw Error(Error::Code::invalid,
              concat({origin_of(error.source(), file), " ", error.description()}));
}

}  // namespace

std::string environment(const std::string& name) {
  const char* const value = ::secure_getenv(name.c_str());
  return value == nullptr ? "" : value;
}

void set_flag(const Flag& flag, const std::string& value, std::string_view origin,
              Options& options) try {
  flag.set(options, value);
} catch (const Error& error) {
  throw Error(error.code(), concat({origin, " ", error.what()}));
}

void apply_settings(const Command& command, std::set<std::string> given, Options& options) {
  if (options.config.empty()) options.config = environment("FAULTLINE_CONFIG");
  if (options.config.empty() && std::filesystem::exists("faultline.toml")) {
    options.config = "faultline.toml";
  }
  for (const Layer& layer : {layer_of_environment(command),
                             options.config.empty() ? Layer() : layer_of_file(options.config)}) {
    // They are one choice, so the first source that makes it settles both.
    if (given.contains("--db") || given.contains("--server")) given.insert({"--db", "--server"});
    for (const Flag& flag : command.flags) {
      const auto found = is_setting(flag) ? layer.find(flag.key()) : layer.end();
      if (found == layer.end() || !given.insert(flag.name).second) continue;
      // A secret that was read from a file often ends in a line break.
      std::string_view value = trim(found->second.value);
      while (consume_suffix(value, "\n") || consume_suffix(value, "\r")) {
      }
      set_flag(flag, std::string(value), found->second.origin, options);
    }
  }
}

}  // namespace faultline::cli
