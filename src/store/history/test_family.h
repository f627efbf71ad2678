#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/runs/tests.h"

namespace faultline {

/// The results of all the parameter variants of one test.
struct FamilyHistory {
  struct Variant {
    std::string name;
    std::uint64_t passed = 0;
    std::uint64_t failed = 0;
  };

  /// Without parameters.
  std::string name;
  /// Counted within `runs`; the most failures first.
  std::vector<Variant> variants;
  /// Newest first. A run shows its first failed variant, or else the time that all took to pass.
  Page<HistoryItem> runs;
};

/// `name` is as `test_family` gives it, or the end of that if it is unique. Throws Error if not.
FamilyHistory load_family_history(Connection& database, const std::string& project,
                                  std::string_view name, const PageRequest& request);

}  // namespace faultline
