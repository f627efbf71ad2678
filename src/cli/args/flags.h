// The pieces that commands are declared with.
#pragma once

#include <string>
#include <vector>

#include "cli/args/flag.h"

namespace faultline::cli {

using Flags = std::vector<Flag>;

Flags operator+(Flags first, const Flags& second);

/// Stores a value, converted, in the member that `path` leads to.
template <typename Convert, typename... Members>
Setter into(Convert convert, Members... path) {
  return [=](Options& options, const std::string& value) { (options.*....*path) = convert(value); };
}
inline Setter text(std::string Options::* member) { return into(std::identity{}, member); }
inline Setter on(bool Options::* member) { return into(to_switch, member); }
Setter each(std::vector<std::string> Options::* member);
/// It goes to the API as this parameter.
Setter passed_as(std::string parameter);

/// The same flags, also taken from the environment and the configuration.
Flags settings(Flags flags);
Flags secret(std::string name, std::string help, Setter set);

// What several commands share.
Flags json_flag();
Flags limit_flag();
Flags author_flag();
Flags database_flag();
/// A database or a server, and `--json`.
Flags place_flags();
Flags project_flags();
Flags log_flags(Flag::Count count,
                std::string help = "Logs, archives or folders of them; - is standard input");
Flags reading_limit_flags();
Flags upload_flags();
Flags retention_flags();
Flags serving_flags();
Flags github_account_flags();
Flags integration_flags();

}  // namespace faultline::cli
