// Adds tests, and removes those that no run has, together with their entries in the search index.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "store/db/steps.h"

namespace faultline {

/// Returns the id that the next new test will get.
RowId next_test_id(Connection& database);

/// Returns each test's row, and inserts those that the project does not know under any spelling.
std::vector<RowId> intern_tests(Steps& steps, RowId project,
                                std::span<const std::string_view> names);

/// Removes each of `tests`, which are in order of id, for which no stored run has a result. Returns
/// how many it removed.
std::size_t remove_unused_tests(Connection& database, std::span<const RowId> tests);

/// Merges the search index into one segment. Until then it holds the trigrams of removed names.
void merge_test_search(Steps& steps);

}  // namespace faultline
