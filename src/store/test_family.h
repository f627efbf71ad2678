#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/tests.h"

namespace faultline {

/// The results of all the parameter variants of one test.
struct FamilyHistory {
  struct Variant {
    std::string name;
    std::uint64_t passed = 0;
    std::uint64_t failed = 0;
  };

  /// Counted within `runs`; the most failures first.
  std::vector<Variant> variants;
  /// Newest first. A run shows its first failed variant, or else the time that all took to pass.
  std::vector<HistoryItem> runs;
};

/// In its latest `limit` runs. `name` is as `test_family` gives it. Throws Error if no test has it.
FamilyHistory load_family_history(Connection& database, const std::string& project,
                                  std::string_view name, std::size_t limit);

}  // namespace faultline
