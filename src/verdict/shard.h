// Which of a job's uploads at one commit count, and what they say together. The answers depend only
// on what the uploads hold, never on the order in which they arrived.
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
  /// Whether it counts although the job was run again, because no later try got as far.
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
  /// Divides the runs of one commit into shards.
  static std::vector<Shard> partition(std::vector<JobRun> runs);

  /// The runs must all belong to one shard.
  explicit Shard(std::vector<JobRun> runs);

  /// The runs, in the order of their ids.
  std::span<const JobRun> runs() const { return runs_; }
  /// The run with this id, which must be one of this shard's.
  const JobRun& run(RunId id) const;

  /// Every part of the last try, and each earlier run with a failure that no later try got to.
  std::vector<CountedRun> runs_that_count() const;
  /// The earlier runs that still count when the run `id` is taken as the last.
  std::vector<CountedRun> earlier_runs_that_count(RunId id) const;

  /// A run in which the failure's test passed on the same code, or 0. It is `run` itself if the
  /// test passed on a retry within it.
  RunId find_pass(const JobRun& run, const JobRun::Failed& failed) const;
  /// The failures for which `find_pass` finds a run. Untrusted runs are no evidence.
  std::vector<Flake> flakes() const;
  /// How many tries have the symptom. Returns 0 if its test also passed on the same code.
  std::int64_t count_failed_tries(Symptom symptom) const;

 private:
  struct Try {
    TryId id;
    /// The try's runs, as indices into `runs_`.
    std::vector<std::size_t> parts;
    /// Whether its build has other attempts here, so that its attempt number counts within that
    /// build only.
    bool shares_build = false;
  };
  /// The runs of one try that repeat the work of a run in another.
  using Counterparts = std::vector<const JobRun*>;

  static bool is_before(const Try& one, const Try& other);
  const Try& try_of(const JobRun& run) const;
  bool is_last(const Try& which) const;
  Counterparts counterparts_of(const JobRun& run, const Try& other) const;
  std::vector<Counterparts> counterparts_on_same_code(const JobRun& run) const;
  /// How a run of an earlier try still counts; empty if later tries replace it. Tries after `last`
  /// are ignored, unless it is null.
  std::optional<CountedRun> count_earlier_run(const JobRun& run, const Try* last) const;

  std::vector<JobRun> runs_;
  std::vector<Try> tries_;
  std::vector<std::size_t> try_of_run_;  // an index into tries_ for each of runs_
};

}  // namespace faultline
