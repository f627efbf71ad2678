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
  enum class Manner : std::uint8_t {
    /// They are old. Their failures stay in the daily counts, and each signature keeps a message.
    expire,
    /// They should not have been stored. Nothing stays that only they said: a cluster left with no
    /// message goes too, with the decisions about it.
    erase,
  };

  RunRemover(Connection& database, Manner manner) : database_(database), manner_(manner) {}

  /// Returns its project. Throws Error if there is no such run.
  RowId remove(RowId run);
  /// Call once, after the last run.
  void finish();

 private:
  /// Counts the failures of a job's later part that only the removed part had counted.
  void count_what_it_repeated(RowId part, RowId first_part);

  Connection& database_;
  Manner manner_;
  std::set<RowId, std::greater<>> messages_;
  std::map<RowId, std::set<RowId>> tests_by_block_;
};

/// Takes the run's failures out of the daily counts and the clusters' sizes.
void uncount_failures(Connection& database, RowId run);
/// Removes those of the results' tests that no run has a result of.
void remove_unused_tests(Connection& database, std::span<const StoredResult> results);

struct OldRun {
  RowId id = 0;
  Time at;
  std::uint64_t failures = 0;
  bool is_only_run = false;
};
/// The run that started first, of those stored before the run `end`.
std::optional<OldRun> oldest_run(Connection& database, RowId end);

/// Not counting free pages.
std::uint64_t bytes_in_use(Connection& database);

}  // namespace faultline
