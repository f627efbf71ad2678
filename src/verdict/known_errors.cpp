#include "verdict/known_errors.h"

#include <algorithm>

#include "model/run_fields.h"
#include "model/test_names.h"

namespace faultline {

void KnownErrors::add_run(std::span<const UnlistedError> errors, bool is_failed_log) {
  has_failed_log_ = has_failed_log_ || is_failed_log;
  Counts counts;
  for (const UnlistedError& error : errors) {
    const Key key = key_of(error);
    const std::uint64_t times = counts[key] += error.times;
    times_[key] = std::max(times_[key], times);
    has_wrapper_ = has_wrapper_ || error.confidence == Confidence::low;
  }
}

std::vector<UnlistedError> KnownErrors::new_among(std::span<const UnlistedError> errors) const {
  std::vector<UnlistedError> found;
  Counts counts;
  for (const UnlistedError& error : errors) {
    if (error.confidence == Confidence::medium && !has_failed_log_) continue;
    if (error.confidence == Confidence::low && !has_wrapper_) continue;
    const Key key = key_of(error);
    const std::uint64_t times = counts[key] += error.times;
    const auto known = times_.find(key);
    // One more subtest that fails in the same words is one more failure.
    if (known == times_.end() || (!error.test.empty() && times > known->second)) {
      found.push_back(error);
    }
  }
  return found;
}

KnownErrors::Key KnownErrors::key_of(const UnlistedError& error) const {
  return {test_key(error.test), identify_(error.text)};
}

}  // namespace faultline
