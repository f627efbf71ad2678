#include "service/recluster/task_queue.h"

#include "faultline/error.h"

namespace faultline {

TaskQueue::Ticket TaskQueue::pin(const std::function<std::string(Ticket)>& make) {
  const std::scoped_lock lock(mutex_);
  shards_.push_back(make(next_ticket_));
  results_[next_ticket_];
  return next_ticket_++;
}

std::string TaskQueue::await(Ticket ticket, const std::stop_token& stop) {
  constexpr std::chrono::minutes patience(1);
  std::unique_lock lock(mutex_);
  last_heard_ = Clock::now();
  while (!changed_.wait_until(lock, stop, last_heard_ + patience,
                              [&] { return results_.at(ticket).has_value(); })) {
    if (stop.stop_requested() || Clock::now() >= last_heard_ + patience) {
      throw Error(Error::Code::unavailable, "the driver of the workers has gone");
    }
  }
  return std::move(results_.extract(ticket).mapped()).value();
}

void TaskQueue::clear() {
  const std::scoped_lock lock(mutex_);
  shards_.clear();
  results_.clear();
}

std::optional<std::string> TaskQueue::take() {
  const std::scoped_lock lock(mutex_);
  last_heard_ = Clock::now();
  if (shards_.empty()) return std::nullopt;
  std::string shard = std::move(shards_.front());
  shards_.pop_front();
  return shard;
}

void TaskQueue::give(Ticket ticket, std::string result) {
  const std::scoped_lock lock(mutex_);
  last_heard_ = Clock::now();
  // One that was sent twice may have been used already.
  if (const auto found = results_.find(ticket); found != results_.end()) {
    found->second = std::move(result);
  }
  changed_.notify_all();
}

}  // namespace faultline
