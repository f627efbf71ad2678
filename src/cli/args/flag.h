// The command line as data, from which the parser, the settings, the manual and completions come.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cli/args/commands.h"

namespace faultline::cli {

/// Throws Error, with a message such as "must be a number", for a bad value.
using Setter = std::function<void(Options&, const std::string& value)>;

struct Flag {
  enum class Count : std::uint8_t { optional, one, two, some, any };
  enum class Source : std::uint8_t {
    command_line,
    /// Else the environment, else the `[options]` table of the configuration.
    anywhere,
    /// Only those two, since other users can read a command line.
    secret,
  };

  /// Such as "--max-upload", or "LOG" for an argument.
  std::string name;
  /// What stands for its value in the help. A flag with none is a switch, whose value is "true".
  std::string value;
  std::string help;
  Setter set;
  Count count = Count::optional;
  Source source = Source::command_line;
  std::string alias;

  bool is_argument() const { return !name.starts_with('-'); }
  /// Such as "max_upload" and "FAULTLINE_MAX_UPLOAD".
  std::string key() const;
  std::string variable() const;
};

struct Command {
  /// Such as "triage" or "token create".
  std::string name;
  std::string summary;
  /// The arguments of one.
  std::string example;
  /// Returns the exit status. It is empty for a command that only groups others.
  std::function<int(const Options&)> run;
  std::vector<Flag> flags;
};

constexpr std::string_view purpose =
    "Reads CI logs, finds every failure and its cause, and groups those that are one problem.";

/// Each group comes before its commands.
std::span<const Command> all_commands();

/// Each throws Error for a value that is not one.
bool to_switch(const std::string& value);
std::uint64_t to_count(const std::string& value);
std::uint64_t to_positive(const std::string& value);
/// http or https. It may be a secret, so the message does not repeat it.
std::string to_link(const std::string& value);
/// Bytes, or with a unit such as KB, MB, GB or TB, each 1024 of the last.
std::uint64_t to_size(const std::string& value);

}  // namespace faultline::cli
