#include "cli/args/local_dates.h"

#include <fmt/chrono.h>

#include <chrono>
#include <ctime>

#include "base/time.h"

namespace faultline::cli {

std::string end_of_local_day(const std::string& date) {
  const auto midnight = parse_time(date);
  if (!midnight || format_time(*midnight) != date + "T00:00:00Z") return date;
  // The next day's fields, read as local time. mktime finds out whether that is summer time.
  std::tm next_day = fmt::gmtime(
      static_cast<std::time_t>((*midnight + std::chrono::days(1)).time_since_epoch().count()));
  next_day.tm_isdst = -1;
  return format_time(Time(std::chrono::seconds(std::mktime(&next_day) - 1)));
}

std::string local_date(const std::string& time) {
  const auto parsed = parse_time(time);
  if (!parsed) return time;
  return fmt::format("{:%F}",
                     fmt::localtime(static_cast<std::time_t>(parsed->time_since_epoch().count())));
}

}  // namespace faultline::cli
