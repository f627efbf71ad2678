#pragma once

#include <string>

namespace faultline::github {

struct Account {
  /// For GitHub Enterprise Server, https://HOST/api/v3.
  std::string api_url = "https://api.github.com";
  std::string token;
};

}  // namespace faultline::github
