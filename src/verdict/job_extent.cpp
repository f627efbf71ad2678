#include "verdict/job_extent.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace faultline {

JobExtent extent_of(const JobResults& job) {
  JobExtent extent{.shards = job.shards.size()};
  for (const Shard& shard : job.shards) {
    // A shard's tries and reports repeat one another, so only its largest run counts.
    const JobRun& largest = *std::ranges::max_element(shard.runs(), {}, &JobRun::test_count);
    const Totals totals = largest.totals.value_or(Totals{});
    // Errors are left out because one in a test's teardown is counted beside the test.
    extent.tests += totals.passed + totals.failed;
    extent.unnamed_skips += remainder_of(totals.skipped, largest.skipped.size());
  }
  return extent;
}

PassEvidence evidence_of_pass(TestId test, const JobResults& job, const JobExtent& failed) {
  if (job.names(test)) return PassEvidence::shown;
  const auto skips_it = [&](const Shard& shard) {
    return std::ranges::any_of(shard.runs(), [&](const JobRun& run) { return run.skips(test); });
  };
  const JobExtent own = extent_of(job);
  if (own.shards < failed.shards || std::ranges::any_of(job.shards, skips_it)) {
    return PassEvidence::none;
  }
  const bool ran_as_much = own.tests >= failed.tests && own.unnamed_skips <= failed.unnamed_skips;
  return test == 0 || ran_as_much ? PassEvidence::shown : PassEvidence::doubtful;
}

}  // namespace faultline
