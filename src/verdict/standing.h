// What the runs of a job at one commit add up to.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/job_results.h"

namespace faultline {

struct Standing {
  enum class State : std::uint8_t {
    /// It fails there in this way, and never passes.
    broken,
    /// It passes there, or fails in another way.
    sound,
    /// The job did not get as far.
    no_result,
  };
  State state = State::no_result;
  RunId run = 0;
};

Standing standing_of(Symptom symptom, const JobResults& job);

/// For a symptom that is broken in `job`: whether that covers the program or environment in which
/// `failure` has it. Names of steps and wrappers change without harm, so it does unless the
/// failure's own run has it in more scopes, or in a program of another name at the same place.
bool is_broken_in_scope(Symptom symptom, const Failure& failure, const JobResults& job,
                        const std::function<const JobRun&()>& own_run);

std::vector<Flake> find_flakes(const JobResults& job);

/// How many attempts running, up to the latest, have failed in this way.
std::int64_t failed_attempts(Symptom symptom, const JobResults& job);

}  // namespace faultline
