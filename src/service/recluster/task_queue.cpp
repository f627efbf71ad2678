#include "service/recluster/task_queue.h"

#include "faultline/error.h"

namespace faultline {

TaskQueue::TaskId TaskQueue::submit(const std::function<std::string(TaskId)>& encode) {
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(encode(next_id_));
  results_.emplace(next_id_, std::nullopt);
  return next_id_++;
}

std::string TaskQueue::await(TaskId id, const std::stop_token& stop) {
  constexpr std::chrono::minutes driver_timeout(1);
  std::unique_lock lock(mutex_);
  last_heard_ = Clock::now();
  while (!changed_.wait_until(lock, stop, last_heard_ + driver_timeout,
                              [&] { return results_.at(id).has_value(); })) {
    if (stop.stop_requested() || Clock::now() >= last_heard_ + driver_timeout) {
      throw Error(Error::Code::unavailable, "the driver of the workers has gone");
    }
  }
  return std::move(results_.extract(id).mapped()).value();
}

void TaskQueue::clear() {
  const std::scoped_lock lock(mutex_);
  tasks_.clear();
  results_.clear();
}

std::optional<std::string> TaskQueue::take() {
  const std::scoped_lock lock(mutex_);
  last_heard_ = Clock::now();
  if (tasks_.empty()) return std::nullopt;
  std::string task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

void TaskQueue::complete(TaskId id, std::string result) {
  const std::scoped_lock lock(mutex_);
  last_heard_ = Clock::now();
  // A result may arrive twice, and `await` may already have removed the entry.
  if (const auto found = results_.find(id); found != results_.end()) {
    found->second = std::move(result);
  }
  changed_.notify_all();
}

}  // namespace faultline
