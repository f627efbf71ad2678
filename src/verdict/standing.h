// What the runs of a job at one commit say about one failure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "verdict/shard.h"

namespace faultline {

/// The runs of one job at one commit, divided into shards.
struct JobResults {
  std::string commit;
  std::vector<Shard> shards;

  /// Whether a run names the test as passed or failed.
  bool names(TestId test) const;
};

/// How one symptom stands in one job at one commit.
struct Standing {
  enum class State : std::uint8_t {
    /// The test fails there with the same error, and never passes.
    broken,
    /// The test fails there with another error, or in only some tries or parts.
    differs,
    passes,
    /// The job did not get as far as the test.
    no_result,
  };
  State state = State::no_result;
  /// The run that shows the state, or 0 if there is no result.
  RunId run = 0;
};

/// How `symptom` stands in `job`. `file` names the log that has the failure: where the parts of a
/// job disagree, as the logs of a matrix may, the part with that name decides.
Standing standing_of(Symptom symptom, std::string_view file, const JobResults& job);

/// For a symptom that is broken in `job`: whether it is broken in the same program or environment
/// as `failure`, of the run `own`. Names of steps and wrappers change without harm, so the answer
/// is yes unless `own` has the symptom in more scopes, or in a differently named program at the
/// same depth.
bool is_broken_in_scope(Symptom symptom, const Failure& failure, const JobResults& job,
                        const JobRun& own);

/// For a test whose key stands for several names, such as one for each UUID: whether `own` fails
/// more of them in this way than `job` does.
bool fails_more_variants(Symptom symptom, const JobResults& job, const JobRun& own);

/// For a symptom outside tests, such as a linter's message: whether `own` has it more often in
/// `source_file` than any run of `job` does.
bool is_more_frequent_in_file(Symptom symptom, std::string_view source_file, const JobResults& job,
                              const JobRun& own);

}  // namespace faultline
