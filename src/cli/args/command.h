// The commands as data, which the parser, the manual and the completions all read.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "cli/args/options.h"

namespace faultline::cli {

constexpr int exit_success = 0;
/// The command worked and the news is bad: the gate failed, or the database is damaged.
constexpr int exit_bad_finding = 1;
/// The command could not do its job.
constexpr int exit_error = 2;

constexpr std::string_view program_summary =
    "Reads CI logs, finds every failure and its cause, and groups those that are one problem.";

/// What the help says of a command. Its strings are literals.
struct CommandHelp {
  /// Such as "triage" or "token create".
  std::string_view name;
  std::string_view summary;
  /// The arguments of an example, without the command's name.
  std::string_view example;
};

struct Command : CommandHelp {
  /// They point into the command's options, which `run` owns.
  Flags flags;
  /// Runs the command with the options that the flags have set, and returns the exit status. It is
  /// empty for a group, such as "token", which only has subcommands.
  std::function<int()> run;

  bool is_group() const { return !run; }
  /// "token" for "token create", and empty for a top-level command.
  std::string_view group() const;
  /// "create" for "token create".
  std::string_view last_word() const;
};

/// Commands in the order that the help lists them.
class CommandList {
 public:
  /// Adds a command with its own `Options`, which `declare_flags` binds flags to. `run` prints the
  /// result and throws if it cannot do its job. It returns the exit status, or nothing for success.
  template <typename Options, typename Result>
  void add(CommandHelp help, Flags (*declare_flags)(Options&), Result (*run)(const Options&)) {
    const auto options = std::make_shared<Options>();
    add_command(help, declare_flags(*options), *options, [options, run] {
      if constexpr (std::is_void_v<Result>) {
        run(*options);
        return exit_success;
      } else {
        return run(*options);
      }
    });
  }

  /// A group must be added before its subcommands.
  void add_group(CommandHelp help);

  auto begin() const { return commands_.begin(); }
  auto end() const { return commands_.end(); }

 private:
  void add_command(CommandHelp help, Flags flags, CommonOptions& options, std::function<int()> run);

  std::vector<Command> commands_;
};

}  // namespace faultline::cli
