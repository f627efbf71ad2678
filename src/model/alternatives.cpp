#include "model/alternatives.h"

#include <fmt/core.h>

namespace faultline {
namespace {

bool is_cause_of(const LogReport& log, const Failure& failure) {
  return log.cause && &failure == &log.failures.at(*log.cause);
}

}  // namespace

bool is_uncertain(const Failure& cause) {
  return cause.test.empty() && cause.confidence != Confidence::high;
}

std::vector<Failure> alternatives_to(const Failure& cause, std::span<const Candidate> candidates) {
  constexpr std::size_t max_alternatives = 2;
  std::vector<Failure> alternatives;
  if (!is_uncertain(cause)) return alternatives;
  for (const Candidate& candidate : candidates) {
    // A line with no points is noise, or is outside the step that failed.
    if (candidate.failure.line == cause.line || candidate.merit() <= 0) continue;
    alternatives.push_back(candidate.failure);
    if (alternatives.size() == max_alternatives) break;
  }
  return alternatives;
}

std::vector<Failure> alternatives_to(const Failure& failure, const LogReport& log) {
  return is_cause_of(log, failure) ? alternatives_to(failure, log.candidates)
                                   : std::vector<Failure>();
}

std::vector<std::string> excerpt_rows(const Failure& failure, const LogReport& log) {
  std::vector<std::string> rows;
  if (!is_cause_of(log, failure) || log.excerpt.size() < 2) return rows;
  const std::size_t width = std::to_string(log.excerpt.back().number).size();
  rows.reserve(log.excerpt.size());
  for (const auto& [number, text] : log.excerpt) {
    rows.push_back(
        fmt::format("{} {:{}}  {}", number == failure.line ? '>' : ' ', number, width, text));
  }
  return rows;
}

}  // namespace faultline
