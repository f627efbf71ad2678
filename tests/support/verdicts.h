// Runs on trunk and in pull requests, for tests of verdicts and the gate.
#pragma once

#include <fmt/core.h>

#include "tests/support/api.h"

namespace faultline {

constexpr std::string_view stuck = "test_a - OSError: the door is stuck";
constexpr std::string_view cracked = "test_a - ValueError: the pot has cracked";
constexpr std::string_view no_network = "curl: (6) Could not resolve host: example.org\n";

class Verdicts : public ApiTest {
 protected:
  /// Commit `number` is made, and tested, on that day of March.
  std::string trunk(int number, std::string_view log, const std::string& more = "job=unit") {
    return post_log(log, fmt::format("{1}&branch=main&commit=c{0}&started_at=2025-03-{0:02}",
                                     number, more))["/id"];
  }
  std::string pull(int number, std::string_view log, const std::string& more) {
    return post_log(log, fmt::format("{1}&job=unit&pr={0}&commit=p{0}&started_at=2025-03-10",
                                     number, more))["/id"];
  }
  std::string verdict_of(const std::string& run) {
    return get("/runs/" + run)["/failures/0/verdict"];
  }
  static std::string log_of(std::string_view result) { return pytest_log({std::string(result)}); }
};

}  // namespace faultline
