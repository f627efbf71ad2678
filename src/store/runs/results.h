// Which tests passed, failed and were skipped in a run, 256 tests to a row.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "faultline/report.h"
#include "store/db/connection.h"

namespace faultline {

constexpr RowId tests_per_block = 256;

struct StoredResult {
  RowId test;
  TestStatus status;
  /// Kept here only for a pass; a failure has its own row.
  Duration duration;
};

/// Of several results of one test, a failure counts first, then a pass.
void write_results(Connection& database, RowId run, Time at, std::vector<StoredResult> results);

/// Ordered by test, and without durations.
std::vector<StoredResult> load_results(Connection& database, RowId run);

/// Reads the columns `passed, failed, skipped, durations` of the test's block.
std::optional<StoredResult> read_result(Rows& row, RowId test);
/// The same columns, for every test that has a result there.
std::vector<StoredResult> read_block(Rows& row, RowId block);

}  // namespace faultline
