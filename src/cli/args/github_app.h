#pragma once

#include <string>

#include "cli/args/flag.h"

namespace faultline::cli {

/// The arguments of github::App::load.
struct GithubAppOptions {
  std::string id;
  std::string key_file;
};

inline Flags github_app_flags(GithubAppOptions& app) {
  return settings({
      {"--github-app-id", "ID", "Call GitHub as this app, and not with a token", &app.id},
      {"--github-app-key", "FILE", "The app's private key", &app.key_file},
  });
}

}  // namespace faultline::cli
