// Known noise is the lines that a job's passing runs print too, and that are therefore unlikely to
// be the cause of a failure. This file learns it from stored logs and caches it in the database.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "cluster/noise.h"
#include "model/policy.h"
#include "store/db/store.h"

namespace faultline {

/// The noise in the logs of a job's last few passing runs. Where the job has run on trunk, they are
/// trunk's, so that no pull request can change what trunk's logs are taken to say.
struct JobNoise {
  RowId job = 0;
  /// The newest run that the noise was learnt from, or 0 if there was no passing run to learn from.
  RowId newest_run = 0;
  Noise noise;
  std::uint64_t lines_read = 0;
};

/// Returns the passing runs that the job's noise is learnt from, newest first.
std::vector<RowId> runs_to_learn_from(Connection& database, RowId job, const Policy& policy);

/// Feeds one log to the learner, and returns its number of lines. Each call of `next_lines` must
/// return more whole lines, or an empty view at the end.
std::uint64_t learn_log(NoiseLearner& learner, const std::function<std::string_view()>& next_lines);

/// Feeds the job's stored logs to the learner, and ends the job there. `take` is called as
/// NoiseLearner::end_job says. If a stop is requested, the result is incomplete.
void feed_job(Store& store, RowId job, const Policy& policy, NoiseLearner& learner,
              const std::stop_token& stop, std::function<void(JobNoise)> take);

/// Learns the job's noise from its stored logs, without using or changing the cache. If a stop is
/// requested, the result is incomplete.
JobNoise learn_noise(Store& store, RowId job, const Policy& policy, Sketcher& sketcher,
                     const std::stop_token& stop = {});
/// Saves in the cache, in one transaction, the noise that it does not already have.
void remember_noise(Store& store, std::span<const JobNoise> jobs);
inline void remember_noise(Store& store, const JobNoise& job) {
  remember_noise(store, std::span(&job, 1));
}

/// Returns the job's cached noise. If the cache is missing or out of date, learns and saves it
/// first.
Noise known_noise(Store& store, RowId job, const Policy& policy);

/// Returns a predicate for the known noise of a run's job. The noise is loaded on the first call,
/// so a log that passed never loads it. The predicate must not outlive `store` or `policy`.
std::function<bool(std::string_view)> noise_test(Store& store, const RunFields& fields,
                                                 const Policy& policy);
/// The same, but the noise comes from `noise_of` and not from `known_noise`.
std::function<bool(std::string_view)> noise_test(Store& store, const RunFields& fields,
                                                 const Policy& policy,
                                                 std::function<Noise(RowId job)> noise_of);

}  // namespace faultline
