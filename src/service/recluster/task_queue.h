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

/// Where the batch job pins shards for a driver to take to workers, and where their results come
/// back. It schedules nothing: that is the driver's business. Any thread may call.
class TaskQueue {
 public:
  using Ticket = std::uint64_t;

  /// `make` is given the ticket, which the result must name.
  Ticket pin(const std::function<std::string(Ticket)>& make);
  /// Throws Error if a stop is requested, or no driver has been heard of for a minute.
  std::string await(Ticket ticket, const std::stop_token& stop);
  /// Drops all shards and results.
  void clear();

  /// The oldest shard, which is handed out once.
  std::optional<std::string> take();
  void give(Ticket ticket, std::string result);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::string> shards_;
  std::map<Ticket, std::optional<std::string>> results_;
  Ticket next_ticket_ = 1;
  Clock::time_point last_heard_;
};

}  // namespace faultline
