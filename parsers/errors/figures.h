// Reading the counts and times that runners print.
#pragma once

#include <cmath>
#include <string_view>

#include "base/arithmetic.h"
#include "base/text.h"
#include "faultline/report.h"

namespace faultline {

/// The duration of a count of seconds such as "0.25". Empty if the text is not one.
inline Duration parse_seconds(std::string_view text) {
  constexpr double longest = 1e9;
  const auto seconds = to_number<double>(text);
  if (!seconds || std::isnan(*seconds) || *seconds < 0 || *seconds > longest) return std::nullopt;
  return std::chrono::milliseconds(std::llround(*seconds * 1000));
}

/// The duration of a count of milliseconds such as "12.5". Empty if the text is not one.
inline Duration parse_milliseconds(std::string_view text) {
  const auto whole = to_number<std::uint32_t>(before(text, "."));
  return whole ? Duration(*whole) : std::nullopt;
}

/// The number before `word` in a summary such as "3 failed, 12 passed"; 0 if there is none.
inline std::uint64_t count_before(std::string_view summary, std::string_view word) {
  const std::size_t at = find_in(summary, word);
  if (at == npos) return 0;
  const std::string_view head = trim_right(summary.substr(0, at));
  return to_number(head.substr(head.find_last_not_of("0123456789") + 1)).value_or(0);
}

/// The number after `word` in a summary such as "Failures: 3, Errors: 0"; 0 if there is none.
inline std::uint64_t count_after(std::string_view summary, std::string_view word) {
  std::string_view tail = trim_left(after(summary, word));
  return to_number(consume_while(tail, is_digit)).value_or(0);
}

inline void add_to(Totals& sum, const Totals& more) {
  sum.passed += more.passed;
  sum.failed += more.failed;
  sum.errors += more.errors;
  sum.skipped += more.skipped;
}

}  // namespace faultline
