#pragma once

#include <string>

namespace faultline::github {

/// Where GitHub's API is, and the token to call it with.
struct Account {
  /// For GitHub Enterprise Server, this is https://HOST/api/v3.
  std::string api_url = "https://api.github.com";
  /// If the token is empty, requests are anonymous.
  std::string token;
};

}  // namespace faultline::github
