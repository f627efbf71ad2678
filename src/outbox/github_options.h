#pragma once

#include <string>

#include "github/account.h"

namespace faultline {

struct GithubOptions {
  github::Account account;
  /// Without one, webhooks are off.
  std::string webhook_secret;
  bool comments = false;
  /// The token's own user. If it is empty, GitHub is asked.
  std::string login;
};

}  // namespace faultline
