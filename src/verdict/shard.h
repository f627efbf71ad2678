// Which of a job's uploads at one commit count, and what they say together. It depends only on what
// the uploads hold, never on the order in which they arrived.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "model/job_run.h"
#include "model/try_id.h"

namespace faultline {

/// A run that a check must judge.
struct CountedRun {
  RunId id = 0;
  /// It counts although the job was run again, because no later try got as far.
  bool has_later_try = false;
  /// For each of its failures that a later try passed: the failure's ordinal, and the passing run.
  std::map<std::int64_t, RunId> passed_later;
};

/// The runs at one commit that share a job's full name, a platform, and a pull request or branch.
/// A job that is not divided has one shard.
///
/// Its runs fall into tries. The runs of one try are its parts, such as a log and its XML report
/// or the logs of a matrix. One part's pass never excuses another part's failure.
class Shard {
 public:
  /// Divides the runs of one commit.
  static std::vector<Shard> group(std::vector<JobRun> runs);

  /// The runs must all belong to one shard.
  explicit Shard(std::vector<JobRun> runs);

  /// In the order of their ids.
  std::span<const JobRun> runs() const { return runs_; }
  /// The run must be one of this shard's.
  const JobRun& run(RunId id) const;

  /// Every part of the last try, and each earlier run with a failure that no later try got to.
  std::vector<CountedRun> runs_that_count() const;
  /// The earlier runs that still count when the run `id` is taken as the last.
  std::vector<CountedRun> earlier_runs_that_count(RunId id) const;

  /// The run that passed on the same code what `run` failed, or 0. It is `run` itself if the test
  /// passed on a retry within it.
  RunId find_pass(const JobRun& run, const JobRun::Failed& failed) const;
  /// The failures that `find_pass` has a run for. Untrusted runs are no evidence.
  std::vector<Flake> flakes() const;
  /// How many tries failed in this way; 0 if any passed.
  std::int64_t count_failed_tries(Symptom symptom) const;

 private:
  struct Try {
    TryId id;
    /// Indexes into `runs_`.
    std::vector<std::size_t> parts;
    /// Its build has other attempts here, so its attempt number counts within that build only.
    bool shares_build = false;
  };
  /// The runs of one try that repeat the work of a run in another.
  using Counterparts = std::vector<const JobRun*>;

  static bool is_before(const Try& one, const Try& other);
  const Try& try_of(const JobRun& run) const;
  bool is_last(const Try& which) const;
  Counterparts counterparts_of(const JobRun& run, const Try& other) const;
  std::vector<Counterparts> counterparts_on_same_code(const JobRun& run) const;
  /// Nothing if later tries replace the run. Tries after `last` are ignored, unless it is null.
  std::optional<CountedRun> count_earlier_run(const JobRun& run, const Try* last) const;

  std::vector<JobRun> runs_;
  std::vector<Try> tries_;
  std::vector<std::size_t> try_of_run_;  // an index into tries_ for each of runs_
};

}  // namespace faultline
