#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cluster/noise.h"
#include "store/store.h"

namespace faultline {

/// The noise in the logs of a job's last few passing runs.
struct JobNoise {
  RowId job = 0;
  /// 0 if the job has never passed.
  RowId newest_run = 0;
  Noise noise;
  std::uint64_t lines_read = 0;
};

/// Newest first.
std::vector<RowId> runs_to_learn_from(Connection& database, RowId job);

/// `next_lines` gives one log's whole lines, and then nothing. Returns how many there were.
std::uint64_t learn_log(Noise::Learner& learner,
                        const std::function<std::string_view()>& next_lines);

JobNoise learn_noise(Store& store, RowId job, Sketcher& sketcher);
void remember_noise(Store& store, const JobNoise& learnt);

/// The remembered noise, learnt anew if a run has passed since.
Noise known_noise(Store& store, RowId job);

}  // namespace faultline
