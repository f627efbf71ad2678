#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "github/account.h"
#include "github/app.h"

namespace faultline {

struct GithubOptions {
  github::Account account;
  /// If there is an app, it is used in place of the account's token.
  std::optional<github::App> app;
  /// The secret that GitHub signs webhooks with. If it is empty, webhooks are turned off.
  std::string webhook_secret;
  /// Whether to comment on pull requests.
  bool comments = false;
  /// Whether a comment notifies the owners of the problems that block, rather than only naming
  /// them.
  bool mentions_owners = false;
  /// Whether to post the gate as a check run, which only an app can do.
  bool checks = false;
  /// Whether to run a pull request's jobs again when they met only outages and known flakes.
  bool reruns = false;
  /// A workflow run with more failed jobs than this is not run again.
  std::uint64_t rerun_limit = 3;
  /// How long a report waits after a job has ended, so that jobs that end together share it.
  std::uint64_t delay_seconds = 3;
  /// The user that the token belongs to, by which faultline finds its own comment. If it is empty,
  /// GitHub is asked.
  std::string login;
  /// The users whose DISABLED issues count although they have no write access, as no app has.
  /// Their names are separated by commas.
  std::string issue_authors;
};

}  // namespace faultline
