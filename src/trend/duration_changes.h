// Decides which change points in durations are worth a person's attention.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

#include "model/trend.h"

namespace faultline {

/// A test's median must move by at least this much.
constexpr std::chrono::milliseconds smallest_duration_change{50};

/// How long a test took to pass at one commit.
struct Timing {
  std::size_t commit = 0;
  std::chrono::milliseconds duration{};
  /// Whether the log listed only the slowest tests, and `duration` is that of the last one listed.
  bool is_bound = false;
  /// Whether the log did not name the test at all.
  bool is_inferred = false;
  /// That of its run, from RunSpeeds.
  std::optional<int> slowness;
};

/// Returns the test's changes that neither the machine's speed, nor rounding to `resolution`, nor
/// a list of only the slowest tests can explain. `extra_evidence` is needed on top of the usual.
std::vector<PlacedChange> find_duration_changes(const std::vector<Timing>& timings,
                                                std::chrono::milliseconds resolution,
                                                double extra_evidence);

struct CommitSlowness {
  std::size_t commit = 0;
  int slowness = 0;
};

/// Returns the changes that most of a job's tests had together.
std::vector<PlacedChange> find_job_changes(const std::vector<CommitSlowness>& commits,
                                           double extra_evidence);

}  // namespace faultline
