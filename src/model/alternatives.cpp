#include "model/alternatives.h"

namespace faultline {

std::vector<Failure> alternatives_to(const Failure& cause, std::span<const Candidate> candidates) {
  constexpr std::size_t max_alternatives = 2;
  std::vector<Failure> alternatives;
  if (!cause.test.empty() || cause.confidence == Confidence::high) return alternatives;
  for (const Candidate& candidate : candidates) {
    // A line with no points is noise, or is outside the step that failed.
    if (candidate.failure.line == cause.line || candidate.merit() <= 0) continue;
    alternatives.push_back(candidate.failure);
    if (alternatives.size() == max_alternatives) break;
  }
  return alternatives;
}

std::vector<Failure> alternatives_to(const Failure& failure, const LogReport& log) {
  const bool is_cause = log.cause && &failure == &log.failures.at(*log.cause);
  return is_cause ? alternatives_to(failure, log.candidates) : std::vector<Failure>();
}

}  // namespace faultline
