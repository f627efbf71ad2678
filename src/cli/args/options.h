// The groups of options that several commands share, each with the function that declares its
// flags. The flags point into the function's argument, which must outlive them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/args/environment.h"
#include "cli/args/flag.h"
#include "faultline/rules.h"
#include "github/account.h"
#include "model/limits.h"

namespace faultline::cli {

/// Every command's options derive from this, since every command takes `--config`.
struct CommonOptions {
  /// The configuration file, which holds options and rules. Empty if there is none.
  std::string config;

  /// The built-in rules, and those in the configuration file.
  Rules load_rules() const;
};

/// For a command that takes nothing but `--config`.
Flags no_flags(CommonOptions& options);

/// For a command that opens a database in this process.
struct DatabaseOptions : CommonOptions {
  /// The value of `--db`, which may be empty. Use database_file() to open it.
  std::string database;
  /// They apply to the logs that this process reads into the database.
  ReadingLimits reading;

  std::string database_file() const { return database.empty() ? "faultline.db" : database; }
};

Flags database_flag(DatabaseOptions& options);

/// For a command that calls the API: on a server if one is named, or else on the database.
struct ApiOptions : DatabaseOptions {
  std::string server;
  std::string token;
  /// Empty for the default project, and for commands that concern all projects.
  std::string project;
  /// How often a request with a body is sent to the server again after a temporary failure.
  std::uint64_t retries = 4;
  /// Print the API's answer as it came.
  bool json = false;
};

/// `--json`, `--db`, `--server` and the token.
Flags api_flags(ApiOptions& options);
/// Those of api_flags(), and `--project`.
Flags project_flags(ApiOptions& options);

/// Which old runs to remove. A limit of 0 is no limit.
struct RetentionOptions {
  std::uint64_t keep_days = 0;
  std::uint64_t keep_bytes = 0;
};

Flags retention_flags(RetentionOptions& options);

constexpr std::uint64_t default_list_limit = 20;

Flags json_flag(bool& json);
Flags limit_flag(std::uint64_t& limit);
/// `--by`, whose default should be current_user().
Flags author_flag(std::string& author);
/// A required positional argument that is the id of a run, a decision or the like.
Flags id_argument(std::string_view name, std::uint64_t& id);
Flags reading_limit_flags(ReadingLimits& limits);
Flags github_account_flags(github::Account& account);

}  // namespace faultline::cli
