// Takes runs out of the database. A run is hidden first, in one step, and then `purge_hidden_runs`
// deletes its rows in as many steps as that takes.
#pragma once

#include <cstdint>
#include <optional>

#include "store/db/connection.h"

namespace faultline {

class Slices;

/// Hides a run that is too old to keep. Its failures will stay in the daily counts, and each
/// signature will keep one message. No other run may be hidden.
void hide_expired_run(Connection& database, RowId run);

/// Hides a run that should never have been stored. No text that only it had will remain: a cluster
/// that is left with no message goes too, with the decisions about it. No other run may be hidden.
void hide_erased_run(Slices& slices, RowId run);

/// Takes the run's failures out of the daily counts and the clusters' sizes.
void uncount_failures(Connection& database, RowId run);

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
