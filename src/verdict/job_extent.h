// A log that names only its failures looks the same whether a test passed or did not run. Comparing
// how much a job ran at two commits tells the two apart.
#pragma once

#include <cstddef>
#include <cstdint>

#include "verdict/standing.h"

namespace faultline {

/// How much of its work a job reported at one commit.
struct JobExtent {
  std::size_t shards = 0;
  /// Tests that passed or failed, and tests that were skipped without being named.
  std::uint64_t tests = 0;
  std::uint64_t unnamed_skips = 0;
};

JobExtent extent_of(const JobResults& job);

/// What a commit at which a test does not fail shows of that test.
enum class PassEvidence : std::uint8_t {
  /// The test is named as skipped, or a shard has not reported.
  none,
  /// The job ran fewer tests or skipped more, so it may have left this one out.
  doubtful,
  /// The test is named as passed, or the job ran as much as when it failed.
  shown,
};

/// `test` is 0 for a failure outside tests. `failed` is the job's extent at a commit that has the
/// failure.
PassEvidence evidence_of_pass(TestId test, const JobResults& job, const JobExtent& failed);

}  // namespace faultline
