// What the runs of a job at one commit say about one failure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "verdict/shard.h"

namespace faultline {

/// Shards of one job at one commit.
struct JobResults {
  std::string commit;
  std::vector<Shard> shards;

  /// Whether a run names the test as passed or failed.
  bool names(TestId test) const;
};

struct Standing {
  enum class State : std::uint8_t {
    /// It fails there in this way, and never passes.
    broken,
    /// It fails there in another way, or in only some tries or parts.
    differs,
    passes,
    /// The job did not get as far.
    no_result,
  };
  State state = State::no_result;
  RunId run = 0;
};

/// `file` names the log that has the failure. Where the parts of a job disagree, as the logs of a
/// matrix may, the part with that name decides.
Standing standing_of(Symptom symptom, std::string_view file, const JobResults& job);

/// For a symptom that is broken in `job`: whether that covers the program or environment in which
/// `failure` of the run `own` has it. Names of steps and wrappers change without harm, so it does
/// unless `own` has it in more scopes, or in a program of another name at the same place.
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
