#include "service/recluster/schedule.h"

#include <spdlog/spdlog.h>

#include <ctime>

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline {

std::chrono::seconds parse_time_of_day(std::string_view text) {
  static const Pattern clock(R"(^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$)");
  const auto found = clock.find(text);
  if (!found) {
    throw Error(Error::Code::invalid,
                concat({"a time of day is HH:MM, such as 02:00, not '", text, "'"}));
  }
  const auto part = [&](std::size_t group) { return to_number<int>(found->at(group)).value_or(0); };
  return std::chrono::hours(part(1)) + std::chrono::minutes(part(2)) +
         std::chrono::seconds(part(3));
}

Time next_occurrence(std::chrono::seconds time_of_day, Time after) {
  const std::chrono::hh_mm_ss wanted(time_of_day);
  const std::time_t start = after.time_since_epoch().count();
  for (int days = 0;; ++days) {
    std::tm local{};
    ::localtime_r(&start, &local);
    local.tm_mday += days;
    local.tm_hour = static_cast<int>(wanted.hours().count());
    local.tm_min = static_cast<int>(wanted.minutes().count());
    local.tm_sec = static_cast<int>(wanted.seconds().count());
    local.tm_isdst = -1;
    if (const std::time_t next = std::mktime(&local); next > start) {
      return Time(std::chrono::seconds(next));
    }
  }
}

Schedule::Schedule(std::string name, std::function<Time()> next_time,
                   std::function<void(const std::stop_token&)> task)
    : thread_([title = std::move(name), due = std::move(next_time),
               run = std::move(task)](const std::stop_token& stop) {
        while (sleep_until(due(), stop)) {
          try {
            run(stop);
          } catch (const std::exception& error) {
            spdlog::warn("{} failed: {}", title, error.what());
          }
        }
      }) {}

}  // namespace faultline
