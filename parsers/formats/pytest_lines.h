// The grammar of single lines of pytest's output. Results view the line.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "faultline/report.h"

namespace faultline::pytest {

enum class Status : std::uint8_t { passed, failed, error, skipped, rerun, other };

/// A heading such as `==== title ====`. The character that is repeated is its rail.
struct Banner {
  std::string_view title;
  std::size_t width;  // in characters
  /// False if the title was too long for the terminal.
  bool fills_line;
};
std::optional<Banner> parse_banner(std::string_view text, char rail);

/// Parses a closing line such as `3 failed, 9 passed in 0.12s`.
std::optional<Totals> parse_totals(std::string_view text);

/// A line of `-v`: `id PASSED [ 50%]`, xdist's `[gw0] [ 50%] PASSED id`, or an id whose test is
/// still running, followed by whatever it printed.
struct Progress {
  std::string_view id;
  std::optional<Status> status;
  std::string_view output;
  Duration duration;
};
std::optional<Progress> parse_progress(std::string_view text);

/// The status that ends a line, after a running test's own output.
std::optional<Status> parse_late_status(std::string_view text);

/// A line of the short summary: `FAILED id - message`.
struct SummaryLine {
  Status status;
  std::string_view rest;
  Duration duration;
};
std::optional<SummaryLine> parse_summary(std::string_view text);

/// Divides SummaryLine::rest into an id and a message. Both may hold " - ", so an id that
/// `is_known` accepts is preferred to one that merely looks whole.
std::pair<std::string_view, std::string_view> split_summary(
    std::string_view rest, const std::function<bool(std::string_view)>& is_known);

/// How a failure's heading names this id: `Class.test[param]`, or the path of a module.
std::string title_of(std::string_view id);

}  // namespace faultline::pytest
