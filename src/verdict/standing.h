// What the runs of a job at one commit add up to.
#pragma once

#include <cstdint>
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

std::vector<Flake> find_flakes(const JobResults& job);

/// How many attempts running, up to the latest, have failed in this way.
std::int64_t failed_attempts(Symptom symptom, const JobResults& job);

}  // namespace faultline
