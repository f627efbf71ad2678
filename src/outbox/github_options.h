#pragma once

#include <string>

#include "github/account.h"

namespace faultline {

struct GithubOptions {
  github::Account account;
  /// The secret that GitHub signs webhooks with. If it is empty, webhooks are turned off.
  std::string webhook_secret;
  /// Whether to comment on pull requests.
  bool comments = false;
  /// The user that the token belongs to, by which faultline finds its own comment. If it is empty,
  /// GitHub is asked.
  std::string login;
};

}  // namespace faultline
