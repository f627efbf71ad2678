#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace faultline {

/// Runs tasks one after another on a thread of its own, which starts with the first task. The
/// destructor waits for the task that is running, and drops the others. For one owner at a time.
class WorkerThread {
 public:
  /// The future says when the task has run, and throws what it threw. If the system has no thread
  /// to spare, the task is run at once.
  std::future<void> post(std::function<void()> task);

 private:
  void run(const std::stop_token& stop);

  /// Guards `tasks_`.
  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::deque<std::packaged_task<void()>> tasks_;
  /// It comes last, so that it is joined first.
  std::jthread thread_;
};

}  // namespace faultline
