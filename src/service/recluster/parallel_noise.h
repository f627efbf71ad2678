#pragma once

#include <deque>
#include <functional>
#include <span>

#include "service/ingest/known_noise.h"

namespace faultline {

/// Learns the known noise of many jobs on several threads.
///
/// Each thread takes the next job, decompresses its logs, and writes their cleaned lines to a
/// SketchFeed of its own. So the lines of many small jobs make one large chunk, and no line is
/// passed between threads. The result is the same for any number of threads.
class ParallelNoiseLearner {
 public:
  using Take = std::function<void(std::span<const JobNoise>)>;

  /// Threads wait while more than this much noise has been learnt and not yet taken.
  static constexpr std::size_t default_backlog_bytes = std::size_t{16} << 20U;

  /// `sketcher` must outlive this. `threads` must be at least 1.
  ParallelNoiseLearner(Sketcher& sketcher, std::size_t threads,
                       std::size_t backlog_bytes = default_backlog_bytes)
      : sketcher_(sketcher), threads_(threads), backlog_bytes_(backlog_bytes) {}

  /// Passes the noise of each job to `take`, a few at a time, in the order of `jobs` and on the
  /// calling thread. If `take` or a thread throws, the threads stop and this throws the same. The
  /// learner must not be used after that.
  void learn(Store& store, std::span<const RowId> jobs, const Policy& policy, const Take& take);

 private:
  Sketcher& sketcher_;
  std::size_t threads_;
  std::size_t backlog_bytes_;
  /// One for each thread. They are kept between calls, since pinning a GPU's buffers is slow.
  std::deque<NoiseLearner> learners_;
};

}  // namespace faultline
