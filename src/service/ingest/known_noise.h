#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cluster/noise.h"
#include "model/policy.h"
#include "store/db/store.h"

namespace faultline {

/// The noise in the logs of a job's last few passing runs. Where the job has run on trunk, they are
/// trunk's, so that no pull request can change what trunk's logs are taken to say.
struct JobNoise {
  RowId job = 0;
  /// 0 if the job has never passed.
  RowId newest_run = 0;
  Noise noise;
  std::uint64_t lines_read = 0;
};

/// Newest first.
std::vector<RowId> runs_to_learn_from(Connection& database, RowId job, const Policy& policy);

/// `next_lines` gives one log's whole lines, and then nothing. Returns how many there were.
std::uint64_t learn_log(Noise::Learner& learner,
                        const std::function<std::string_view()>& next_lines);

JobNoise learn_noise(Store& store, RowId job, const Policy& policy, Sketcher& sketcher);
void remember_noise(Store& store, const JobNoise& learnt);

/// The remembered noise, learnt anew if a run has passed since.
Noise known_noise(Store& store, RowId job, const Policy& policy);

/// A test for the known noise of a run's job. It looks the noise up only if it is asked, which a
/// log that passed never does. It must not outlive `store` and `policy`.
std::function<bool(std::string_view)> noise_test(Store& store, const RunFields& fields,
                                                 const Policy& policy);

}  // namespace faultline
