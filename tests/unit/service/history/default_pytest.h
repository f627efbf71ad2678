// Logs in the form that pytest prints by default, which names only the tests that failed.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/text.h"

namespace faultline {

/// A whole run of `tests` tests. Each of `failures` is "name - message".
inline std::string default_pytest_log(std::size_t tests,
                                      const std::vector<std::string>& failures = {}) {
  const std::size_t passed = tests - failures.size();
  std::string log = fmt::format(
      "===== test session starts =====\ncollected {} items\n\ntest_shop.py {}{} [100%]\n\n", tests,
      std::string(failures.size(), 'F'), std::string(passed, '.'));
  if (failures.empty()) return log + fmt::format("===== {} passed in 0.02s =====\n", passed);
  log += "===== short test summary info =====\n";
  for (const std::string& failure : failures)
    log += concat({"FAILED test_shop.py::", failure, "\n"});
  return log + fmt::format("===== {} failed, {} passed in 0.02s =====\n", failures.size(), passed);
}

}  // namespace faultline
