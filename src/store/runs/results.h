// Which tests passed, failed and were skipped in a run. Tests are divided by id into blocks, and
// one row holds a run's results for one block, as three bitmaps.
#pragma once

#include <bitset>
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
  /// Set only for a pass. A failure's duration is in the failures table.
  Duration duration;
};

/// Stores one result for each test. If a test has several, a failure wins over a pass, and a pass
/// over a skip.
void write_results(Connection& database, RowId run, Time at, std::vector<StoredResult> results);

/// Returns the run's results in order of test id, without durations.
std::vector<StoredResult> load_results(Connection& database, RowId run);

/// Reads one test's result from the columns `passed, failed, skipped, durations` of its block.
/// Returns nothing if the run has no result for the test.
std::optional<StoredResult> read_result(Rows& row, RowId test);
/// Reads every result in a block from the columns `passed, failed, skipped, durations`.
std::vector<StoredResult> read_block(Rows& row, RowId block);

/// Some of the tests in one block.
using TestSet = std::bitset<tests_per_block>;
/// Reads which tests have any result from the columns `passed, failed, skipped`.
TestSet read_test_set(Rows& row);
void append_test_ids(RowId block, const TestSet& tests, std::vector<RowId>& ids);

}  // namespace faultline
