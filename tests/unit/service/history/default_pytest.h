// Logs in the form that pytest prints by default, which names only the tests that failed.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/text.h"

namespace faultline {

/// A whole run of `tests` tests. Each of `failures` is "name - message".
inline std::string default_pytest_log(std::size_t tests,
                                      const std::vector<std::string>& failures = {},
                                      std::size_t skipped = 0) {
  const auto banner = [](std::string_view title) {
    return fmt::format("{:=^80}\n", concat({" ", title, " "}));
  };
  const std::size_t passed = tests - failures.size() - skipped;
  std::string log = banner("test session starts");
  log += fmt::format("collected {} items\n\ntest_shop.py {}{}{} [100%]\n\n", tests,
                     std::string(failures.size(), 'F'), std::string(passed, '.'),
                     std::string(skipped, 's'));
  if (!failures.empty()) log += banner("short test summary info");
  for (const std::string& failure : failures) {
    log += concat({"FAILED test_shop.py::", failure, "\n"});
  }
  std::string totals = failures.empty() ? "" : fmt::format("{} failed, ", failures.size());
  totals += fmt::format("{} passed", passed);
  if (skipped > 0) totals += fmt::format(", {} skipped", skipped);
  return log + banner(totals + " in 0.02s");
}

}  // namespace faultline
