// Tests, by name, and their history.
#pragma once

#include <optional>
#include <string>

#include "faultline/report.h"
#include "store/db/connection.h"
#include "store/db/page.h"
#include "store/runs/results.h"
#include "store/runs/runs.h"

namespace faultline {

/// Sorts after each character that starts a variant's parameters: ' ', '/' and '['.
inline constexpr std::string_view past_parameters = "\\";

struct StoredTest {
  RowId id = 0;
  std::string project;
  std::string name;
};

/// The test's id, which it is given if the project has not seen it under any spelling.
RowId intern_test(Connection& database, RowId project, std::string_view name);

/// The tests whose name holds `part`, in any spelling and letter case, oldest first.
/// An empty `project` means all of them, here and below.
Page<StoredTest> search_tests(Connection& database, const std::string& project,
                              std::string_view part, const PageRequest& request);

/// The test with this name, or the only one whose name ends with it. Throws Error if there is none
/// or there are several.
StoredTest resolve_test(Connection& database, const std::string& project, std::string_view name);
/// The same, but a name that no test has may be that of a test without its parameters. The result
/// then has that name, and the id of one variant.
StoredTest resolve_test_or_family(Connection& database, const std::string& project,
                                  std::string_view name);

struct HistoryItem {
  RunHeading run;
  TestStatus status = TestStatus::passed;
  Duration duration;
  std::optional<Failure> failure;
  /// It failed, and also passed at this commit.
  bool is_flake = false;
};

HistoryItem load_history_item(Connection& database, RowId run, const StoredResult& result);
/// Whether an earlier part of the same job has already reported this result.
bool is_repetition(Connection& database, RowId run, const StoredResult& result);

/// Newest first. Of the parts of one job, only the first to give a result is listed.
Page<HistoryItem> test_history(Connection& database, RowId test, const PageRequest& request);

struct RankedTest {
  StoredTest test;
  std::uint64_t runs_broken = 0;
  /// How many of those were flakes.
  std::uint64_t flakes = 0;
};
/// Those that failed in the most failed runs first.
std::vector<RankedTest> rank_tests(Connection& database, const RunFilter& filter,
                                   std::size_t limit);

}  // namespace faultline
