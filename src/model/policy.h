#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "model/run_fields.h"

namespace faultline {

/// The settings of verdicts and quarantine: the `[verdicts]` table that docs/verdicts.md describes.
struct Policy {
  /// The names of the branches that changes are merged into.
  std::vector<std::string> trunk{"main", "master"};
  /// Patterns for the parts of a job's name, besides shard numbers, that do not make it another
  /// job.
  std::vector<std::shared_ptr<const Pattern>> job_variants;
  /// How many trunk commits are searched for a test's result.
  std::int64_t search_commits = 50;
  std::chrono::days flake_window{14};
  std::chrono::days quarantine_length{30};
  std::int64_t flakes_to_quarantine = 3;
  std::int64_t passes_to_release = 150;
  std::chrono::days release_window{7};
  /// How long a check waits for a job that reported at a pull request's earlier commits.
  std::chrono::hours wait_for_jobs{24};
  /// Whether a run may pass although an excused failure kept other tests from running.
  bool excuse_not_run = false;
  bool excuse_outages = true;

  /// A job that has not run for this long, while others have, is taken to be retired.
  static constexpr std::chrono::days retirement{7};

  /// A pull request's run is never trunk, whatever its branch is called.
  bool is_trunk(const RunFields& run) const {
    return !run.pr && std::ranges::find(trunk, run.branch) != trunk.end();
  }

  /// The job's name without its variants and its shard. Runs are compared if their keys are equal.
  std::string key_of_job(std::string job) const {
    for (const auto& variant : job_variants) variant->replace(job, "");
    return job_key(job);
  }
};

}  // namespace faultline
