#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

namespace faultline {

/// Holds the tasks of a distributed re-clustering and their results, both as packed bytes. The job
/// calls `submit` and `await`. The driver, which is the program that passes tasks to Dask workers,
/// reaches `take` and `complete` over HTTP; scheduling and retries are left to it. Thread-safe.
class TaskQueue {
 public:
  using TaskId = std::uint64_t;

  /// Queues a task and returns its id. `encode` is given the id and returns the task's bytes, which
  /// must include the id so that the result can name it.
  TaskId submit(const std::function<std::string(TaskId)>& encode);
  /// Blocks until the task has a result, and removes and returns that. Throws Error if a stop is
  /// requested, or if the driver makes no call for a minute.
  std::string await(TaskId id, const std::stop_token& stop);
  /// Drops all tasks and results.
  void clear();

  /// Removes and returns the oldest task, or nothing if no task is waiting.
  std::optional<std::string> take();
  /// Records a task's result. A result for an unknown id is ignored.
  void complete(TaskId id, std::string result);

 private:
  using Clock = std::chrono::steady_clock;

  /// Guards every member below.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::string> tasks_;
  /// An entry for each task that `await` has yet to return. It is empty until the result arrives.
  std::map<TaskId, std::optional<std::string>> results_;
  TaskId next_id_ = 1;
  /// When the driver last called, or when `await` began if that is later.
  Clock::time_point last_heard_;
};

}  // namespace faultline
