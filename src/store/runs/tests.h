// Finds tests by name, and ranks them. In this file an empty `project` means any project.
#pragma once

#include <optional>
#include <string>

#include "faultline/report.h"
#include "store/db/connection.h"
#include "store/db/page.h"
#include "store/runs/results.h"
#include "store/runs/runs.h"

namespace faultline {

/// Sorts after each character that can start a test's parameters: ' ', '/' and '['. Appended to a
/// test's name, it gives the upper bound of a range that holds all the test's variants.
inline constexpr std::string_view past_parameters = "\\";

struct StoredTest {
  RowId id = 0;
  std::string project;
  std::string name;
};

/// Returns the tests whose name contains `part`, in any spelling and letter case, oldest first.
Page<StoredTest> search_tests(Connection& database, const std::string& project,
                              std::string_view part, const PageRequest& request);

/// Returns the test with this name, or else the only test whose name ends with it. Throws Error if
/// there is none or there are several.
StoredTest resolve_test(Connection& database, const std::string& project, std::string_view name);
/// Like `resolve_test`, but also accepts the name of a parameterised test without its parameters.
/// The result then has that name, and the id of one of the variants.
StoredTest resolve_test_or_family(Connection& database, const std::string& project,
                                  std::string_view name);

struct RankedTest {
  StoredTest test;
  /// The number of failed runs in which the test failed.
  std::uint64_t runs_broken = 0;
  /// How many of the test's failures in those runs were flakes.
  std::uint64_t flakes = 0;
};
/// Returns the tests that broke the most runs among those that match the filter, worst first.
std::vector<RankedTest> rank_tests(Connection& database, const RunFilter& filter,
                                   std::size_t limit);

}  // namespace faultline
