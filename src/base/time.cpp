#include "base/time.h"

#include <fmt/chrono.h>

#include <condition_variable>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {

std::optional<Time> parse_time(std::string_view text) {
  using namespace std::chrono;
  // In a query string an unescaped "+" arrives as a space.
  static const Pattern iso(
      R"((?i)^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?)"
      R"((?:Z| UTC| ?([-+ ](?:[01]\d|2[0-3])(?::?[0-5]\d)?))?)?$)");
  // Other lengths could be dates without their dashes.
  static const Pattern since_1970(R"(^(?:(\d{9,10})(?:\.\d+)?|(\d{10})\d{3})$)");
  if (const auto found = since_1970.find(text)) {
    const auto count = to_number<std::uint32_t>(concat({(*found)[1], (*found)[2]}));
    return count ? std::optional(Time(seconds(*count))) : std::nullopt;
  }
  const auto found = iso.find(text);
  if (!found) return std::nullopt;
  const auto number = [](std::string_view digits) { return to_number<int>(digits).value_or(0); };
  const auto date = year(number((*found)[1])) / number((*found)[2]) / number((*found)[3]);
  if (!date.ok()) return std::nullopt;
  Time time = sys_days(date) + hours(number((*found)[4])) + minutes(number((*found)[5])) +
              seconds(number((*found)[6]));
  if (const std::string_view zone = (*found)[7]; !zone.empty()) {
    const std::string_view minute = zone.size() > 3 ? zone.substr(zone.size() - 2) : "";
    const auto offset = hours(number(zone.substr(1, 2))) + minutes(number(minute));
    time += zone.front() == '-' ? offset : -offset;
  }
  return time;
}

std::string format_time(Time time) {
  return fmt::format("{:%FT%TZ}",
                     fmt::gmtime(static_cast<std::time_t>(time.time_since_epoch().count())));
}

Time now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

bool sleep_until(Time time, const std::stop_token& stop) {
  std::mutex mutex;  // guards nothing: only a condition variable can wait on a stop token
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace faultline
