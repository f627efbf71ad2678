#include "cli/args/environment.h"

#include <cstdlib>

namespace faultline::cli {

std::string environment(const std::string& variable) {
  const char* const value = ::secure_getenv(variable.c_str());
  return value == nullptr ? "" : value;
}

std::string first_in_environment(std::initializer_list<std::string> variables) {
  for (const std::string& variable : variables) {
    if (std::string value = environment(variable); !value.empty()) return value;
  }
  return "";
}

std::string current_user() { return environment("USER"); }

github::Account github_account_in_environment() {
  github::Account account{.token = first_in_environment({"GH_TOKEN", "GITHUB_TOKEN"})};
  if (const std::string url = environment("GITHUB_API_URL"); !url.empty()) account.api_url = url;
  return account;
}

}  // namespace faultline::cli
