#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "faultline/log_parser.h"
#include "parsers/core/span.h"

namespace faultline {

/// The tests of one log. A test has one entry for each program that it failed in.
class TestResults {
 public:
  struct Entry {
    Failure failure;
    SpanPtr span;
    /// The test's later errors in the same program.
    std::vector<UnlistedError> further_errors;
  };

  explicit TestResults(const ParseOptions& options) : options_(options) {}

  /// Records a passed or skipped test, if ParseOptions::keep_results asks for those.
  void add_result(std::string_view name, TestStatus status, Duration duration);
  /// Records a failure. A test that fails again in the same span keeps its first whole message.
  void add_failure(const SpanPtr& span, Failure failure);
  void set_duration(std::string_view name, Duration duration);

  /// The indices of a test's latest few entries, oldest first. Empty if it has not failed.
  std::span<const std::size_t> entries_of(std::string_view name) const;
  Entry& entry(std::size_t index) { return entries_[index]; }
  /// All entries, in the order in which they were added.
  std::span<const Entry> entries() const { return entries_; }

  /// Moves everything into the report. A test that failed in several attempts at one program
  /// becomes one failure. Returns the span of each failure.
  std::vector<SpanPtr> move_into(LogReport& report);

 private:
  template <typename Value>
  using ByName = boost::unordered_flat_map<std::string, Value, TextHash, std::equal_to<>>;

  std::vector<Entry> merge_attempts();

  const ParseOptions& options_;
  std::vector<Entry> entries_;
  ByName<std::vector<std::size_t>> entries_by_name_;
  std::vector<TestResult> results_;
  ByName<std::size_t> result_by_name_;
  std::uint64_t past_limit_ = 0;
};

}  // namespace faultline
