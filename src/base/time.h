#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace faultline {

using Time = std::chrono::sys_seconds;

/// Reads ISO 8601 (UTC unless it has an offset), git's `--date=iso`, or seconds since 1970 in nine
/// digits or more.
std::optional<Time> parse_time(std::string_view text);

/// Writes a time as `2025-01-31T08:15:00Z`.
std::string format_time(Time time);

Time now();

/// Sleeps until `time` and returns true, or returns false as soon as a stop is requested.
bool sleep_until(Time time, const std::stop_token& stop);

}  // namespace faultline
