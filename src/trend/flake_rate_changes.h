// Decides which change points in a test's flakes are worth a person's attention.
#pragma once

#include <cstddef>
#include <vector>

#include "model/trend.h"

namespace faultline {

/// The side of a change with the higher rate must have this many commits with a flake.
constexpr std::size_t fewest_flakes_in_change = 4;

/// What became of a test at one commit.
struct CommitOutcome {
  std::size_t commit = 0;
  TrendOutcome outcome = TrendOutcome::passed;
  bool is_inferred = false;
};

/// Returns the changes in the share of commits at which the test flaked, among those at which it
/// flaked or passed. `extra_evidence` is needed on top of the usual.
std::vector<PlacedChange> find_flake_rate_changes(const std::vector<CommitOutcome>& outcomes,
                                                  double extra_evidence);

}  // namespace faultline
