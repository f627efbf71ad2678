// What became of a failure when its job was run again.
#pragma once

#include <cstdint>
#include <span>

#include "model/job_run.h"

namespace faultline {

/// The result of one failure's test in another try of its job.
struct Retest {
  enum class Result : std::uint8_t { passed, failed, not_run };
  Result result = Result::not_run;
  /// The run that shows the result, or 0.
  RunId run = 0;
};

/// Whether `other` names every test that it passed, as `run` would name them.
bool lists_every_pass(const JobRun& other, const JobRun& run);

/// What became of `symptom`, a failure of `run`, in `others`: the runs of another try that repeat
/// the work of `run`.
Retest retest_of(const JobRun& run, Symptom symptom, std::span<const JobRun* const> others);

}  // namespace faultline
