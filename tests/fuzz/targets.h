#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace faultline {

struct FuzzTarget {
  /// Its seed is seeds/<name>.log.
  std::string_view name;
  /// False for input that is of no interest to it. Throws std::logic_error if a property fails.
  std::function<bool(std::string_view input)> run;
};

/// The line reader, the rules file, and each format.
std::vector<FuzzTarget> fuzz_targets();

}  // namespace faultline
