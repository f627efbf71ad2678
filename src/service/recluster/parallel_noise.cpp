#include "service/recluster/parallel_noise.h"

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace faultline {
namespace {

/// Hands out the indices of jobs, and puts their noise back in order. Thread-safe.
class NoiseBacklog {
 public:
  NoiseBacklog(std::size_t jobs, std::size_t max_bytes) : jobs_(jobs), max_bytes_(max_bytes) {}

  bool is_full() const {
    const std::scoped_lock lock(mutex_);
    return bytes_ > max_bytes_;
  }

  void wait_for_room(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return bytes_ <= max_bytes_; });
  }

  /// The index of the next job that no thread has begun, if there is one.
  std::optional<std::size_t> claim() {
    const std::scoped_lock lock(mutex_);
    return claimed_ < jobs_ ? std::optional(claimed_++) : std::nullopt;
  }

  void put(std::size_t index, JobNoise learnt) {
    const std::scoped_lock lock(mutex_);
    bytes_ += bytes_of(learnt);
    ready_.emplace(index, std::move(learnt));
    if (index == taken_) changed_.notify_all();
  }

  void fail(std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(error);
    changed_.notify_all();
  }

  /// Waits for the noise of the next job, and returns it with any that can follow it at once.
  /// Returns none after the last job. Throws what was passed to `fail`.
  std::vector<JobNoise> take() {
    // One transaction saves them, and an upload may have to wait for it.
    constexpr std::size_t batch_bytes = std::size_t{4} << 20U;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return error_ || taken_ == jobs_ || ready_.contains(taken_); });
    if (error_) std::rethrow_exception(error_);
    std::vector<JobNoise> batch;
    const std::size_t before = bytes_;
    while (before - bytes_ < batch_bytes && ready_.contains(taken_)) {
      batch.push_back(std::move(ready_.extract(taken_++).mapped()));
      bytes_ -= bytes_of(batch.back());
    }
    changed_.notify_all();
    return batch;
  }

 private:
  static std::size_t bytes_of(const JobNoise& learnt) {
    constexpr std::size_t when_empty = 2048;
    return when_empty + learnt.noise.bytes().size();
  }

  const std::size_t jobs_;
  const std::size_t max_bytes_;
  /// Guards every member below.
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t claimed_ = 0;
  std::size_t taken_ = 0;
  /// The noise that has been learnt and not taken, by its job's index, and its size.
  std::map<std::size_t, JobNoise> ready_;
  std::size_t bytes_ = 0;
  std::exception_ptr error_;
};

}  // namespace

void ParallelNoiseLearner::learn(Store& store, std::span<const RowId> jobs, const Policy& policy,
                                 const Take& take) {
  NoiseBacklog backlog(jobs.size(), backlog_bytes_);
  const auto work = [&](const std::stop_token& stop, NoiseLearner& learner) {
    try {
      for (std::optional<std::size_t> index; !stop.stop_requested() && (index = backlog.claim());) {
        feed_job(store, jobs[*index], policy, learner, stop,
                 [&backlog, at = *index](JobNoise learnt) { backlog.put(at, std::move(learnt)); });
        if (!backlog.is_full()) continue;
        // The backlog may be waiting for a job whose lines are in this thread's chunk.
        learner.flush();
        backlog.wait_for_room(stop);
      }
      learner.flush();
    } catch (...) {
      backlog.fail(std::current_exception());
    }
  };

  const std::size_t count = std::min(threads_, jobs.size());
  while (learners_.size() < count) learners_.emplace_back(sketcher_);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) threads.emplace_back(work, std::ref(learners_[i]));
  for (std::vector<JobNoise> batch; !(batch = backlog.take()).empty();) take(batch);
}

}  // namespace faultline
