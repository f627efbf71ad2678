#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

namespace faultline {

/// Fills caches on a thread of its own, one task at a time, so that no request waits for that. Only
/// work that can be lost belongs here: a task that throws is logged, and those that still wait when
/// the object is destroyed are dropped. Thread-safe.
class BackgroundTasks {
 public:
  /// A long task should return soon after a stop is requested.
  using Task = std::function<void(const std::stop_token&)>;

  /// Starts the thread. Call it at most once, before any other thread uses the object.
  void start();
  bool is_started() const { return thread_.joinable(); }

  /// Queues the task, unless one of the same name is waiting already. Until `start` is called, it
  /// runs the task on the calling thread.
  void post(std::string name, Task task);
  /// If a task of this name is running, waits for it to end.
  void wait_if_running(const std::string& name);

 private:
  struct NamedTask {
    std::string name;
    Task task;
  };

  static void run(const NamedTask& named, const std::stop_token& stop);
  void run_until(const std::stop_token& stop);

  /// Guards `waiting_`, `running_` and `ended_count_`.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<NamedTask> waiting_;
  /// The name of the task that is running; empty if none is.
  std::string running_;
  std::size_t ended_count_ = 0;
  /// Declared last, so that the thread is stopped and joined before the other members are
  /// destroyed.
  std::jthread thread_;
};

}  // namespace faultline
