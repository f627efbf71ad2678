#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/runs/tests.h"

namespace faultline {

/// The history of a test family: all the variants of one parameterised test.
struct FamilyHistory {
  struct Variant {
    std::string name;
    std::uint64_t passed = 0;
    std::uint64_t failed = 0;
  };

  /// The test's name without parameters.
  std::string name;
  /// The variants, those with the most failures first. Their counts cover only the page in `runs`.
  std::vector<Variant> variants;
  /// One item for each run, newest first. It is the result of the run's first failed variant, or if
  /// none failed, one result with the sum of their durations.
  Page<HistoryItem> runs;
};

/// `name` is a test's name without parameters, or the end of one. Throws Error unless it matches
/// exactly one family.
FamilyHistory load_family_history(Connection& database, const std::string& project,
                                  std::string_view name, const PageRequest& request);

}  // namespace faultline
