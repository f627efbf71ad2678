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
  /// `identify` must give two texts the same number if they differ only in what varies from run to
  /// run.
  explicit KnownErrors(std::function<std::uint64_t(std::string_view)> identify)
      : identify_(std::move(identify)) {}

  /// Adds the errors of one run. `is_failed_log` is true for a console log that failed, which shows
  /// what the job prints whenever it fails.
  void add_run(std::span<const UnlistedError> errors, bool is_failed_log);

  /// Those of `errors` that no added run has, and that may therefore be new failures. An error of
  /// medium confidence counts only if a failed log was added, and one of low confidence only if an
  /// added run has an error of low confidence too.
  std::vector<UnlistedError> new_among(std::span<const UnlistedError> errors) const;

 private:
  using Key = std::pair<std::string, std::uint64_t>;  // a test, which may be empty, and an identity
  using Counts = std::map<Key, std::uint64_t>;

  Key key_of(const UnlistedError& error) const;

  std::function<std::uint64_t(std::string_view)> identify_;
  /// For each error, the most times that any one run has it.
  Counts times_;
  bool has_failed_log_ = false;
  bool has_wrapper_ = false;
};

}  // namespace faultline
