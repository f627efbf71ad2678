#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>

#include "store/db/connection.h"
#include "store/runs/results.h"

namespace faultline {

/// Removes runs, and whatever only they needed, inside one transaction.
class RunRemover {
 public:
  enum class Mode : std::uint8_t {
    /// The runs are too old to keep. Their failures stay in the daily counts, and each signature
    /// keeps one message.
    expire,
    /// The runs should never have been stored. No text that only they had remains: a cluster that
    /// is left with no message is removed too, with the decisions about it.
    erase,
  };

  RunRemover(Connection& database, Mode mode) : database_(database), mode_(mode) {}

  /// Removes the run and returns its project. Throws Error if there is no such run.
  RowId remove(RowId run);
  /// Removes the messages and tests that only the removed runs had. Call it once, after the last
  /// `remove`.
  void finish();

 private:
  /// Counts those failures of the run `part` that were left uncounted because the removed run, of
  /// the same try, had them too. `first_part` is the earliest run of the try that remains.
  void count_repeated_failures(RowId part, RowId first_part);

  Connection& database_;
  Mode mode_;
  /// The messages and tests of the removed runs, which `finish` checks for other uses.
  std::set<RowId, std::greater<>> messages_;
  std::map<RowId, std::set<RowId>> tests_by_block_;
};

/// Takes the run's failures out of the daily counts and the clusters' sizes.
void uncount_failures(Connection& database, RowId run);
/// Removes each test in `results` for which no stored run has a result.
void remove_unused_tests(Connection& database, std::span<const StoredResult> results);

/// A candidate for expiry.
struct OldRun {
  RowId id = 0;
  Time at;
  std::uint64_t failures = 0;
  /// Whether `oldest_run` found no other run to choose from.
  bool is_only_run = false;
};
/// Returns the run that started first among those with an id below `end`, or nothing if there is
/// none.
std::optional<OldRun> oldest_run(Connection& database, RowId end);

/// Returns the size of the database without its free pages.
std::uint64_t bytes_in_use(Connection& database);

}  // namespace faultline
