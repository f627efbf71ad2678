#pragma once

#include <chrono>
#include <functional>
#include <string_view>
#include <thread>

#include "base/time.h"

namespace faultline {

/// Parses "HH:MM" or "HH:MM:SS" into the time since midnight. Throws Error for anything else.
std::chrono::seconds parse_time_of_day(std::string_view text);

/// The first moment after `after` at which the local clock shows `time_of_day`.
Time next_occurrence(std::chrono::seconds time_of_day, Time after);

/// Runs a task again and again, on a thread of its own, until it is destroyed.
class Schedule {
 public:
  /// `next_time` is called before each run of the task, and says when to start it. An exception
  /// from the task is logged with `name`, and the schedule goes on.
  Schedule(std::string name, std::function<Time()> next_time,
           std::function<void(const std::stop_token&)> task);

 private:
  std::jthread thread_;
};

}  // namespace faultline
