#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/quarantine.h"
#include "verdict/standing.h"

namespace faultline {

using CommitId = std::int64_t;

/// What is known around the run that is being judged: its own commit, trunk, flakes and
/// quarantines. The references, views and pointers that it returns live as long as it does.
class History {
 public:
  /// Another job on trunk whose name differs from the run's only in numbers.
  struct Sibling {
    std::string_view name;
    const JobResults* results = nullptr;
    /// Whether it is known to be another shard of the run's job.
    bool is_shard = false;
  };

  History() = default;
  virtual ~History() = default;
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  /// The shard that holds the run, at the run's own commit.
  virtual const Shard& own_shard() = 0;
  /// The run that is being judged.
  virtual const JobRun& own_run() = 0;
  virtual bool is_on_trunk() = 0;
  /// The base that the run names, if no run has reported on that commit. Otherwise empty.
  virtual std::string_view unknown_base() = 0;

  /// The trunk commits at which the job ran, from the base backwards.
  virtual std::span<const CommitId> earlier_commits() = 0;
  /// The trunk commits after the base at which the job ran, oldest first. If there are many, some
  /// are left out before the last.
  virtual std::span<const CommitId> later_commits() = 0;
  /// The job's trunk runs at an earlier or later commit. Shards that cannot bear on the symptom may
  /// be left out.
  virtual const JobResults& results_at(CommitId commit, Symptom symptom) = 0;
  /// The sibling jobs that fail the test at an earlier or later commit.
  virtual std::vector<Sibling> siblings_failing(CommitId commit, TestId test) = 0;
  /// Another run of the job on trunk, or 0.
  virtual RunId any_trunk_run() = 0;
  /// A few of the trunk runs of any job that lately failed with this cluster, newest first.
  virtual std::span<const RunId> recent_trunk_failures(std::uint64_t cluster) = 0;

  /// A recent flake with this symptom, on trunk or in another change.
  virtual std::optional<Flake> flake_of(Symptom symptom) = 0;
  /// The active quarantine that covers the failure on the run's platform, or null.
  virtual const Quarantine* quarantine_of(const Failure& failure) = 0;
};

}  // namespace faultline
