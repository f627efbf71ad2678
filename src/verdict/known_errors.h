#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// The errors of the runs that a failed run is compared with, listed as failures or not.
class KnownErrors {
 public:
  /// `identify` gives two texts one number if they differ only in what varies from run to run.
  explicit KnownErrors(std::function<std::uint64_t(std::string_view)> identify)
      : identify_(std::move(identify)) {}

  /// `is_failed_log` is true for a console log that failed, which shows what a failure there
  /// prints.
  void add_run(std::span<const UnlistedError> errors, bool is_failed_log);

  /// Those that may be failures which the known runs do not have. A line that is only worded as an
  /// error counts if there is a failed log to hold it against, and a wrapper's remark if that log
  /// has such a wrapper too.
  std::vector<UnlistedError> new_among(std::span<const UnlistedError> errors) const;

 private:
  using Key = std::pair<std::string, std::uint64_t>;  // a test, which may be empty, and an identity
  using Counts = std::map<Key, std::uint64_t>;

  Key key_of(const UnlistedError& error) const;

  std::function<std::uint64_t(std::string_view)> identify_;
  Counts times_;  // the most that one run has
  bool has_failed_log_ = false;
  bool has_wrapper_ = false;
};

}  // namespace faultline
