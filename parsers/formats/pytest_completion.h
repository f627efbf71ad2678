#pragma once

#include <cstdint>
#include <string_view>

#include "parsers/core/span.h"

namespace faultline::pytest {

/// How far a session got through its tests. Fewer results than were collected prove nothing, since
/// plugins shard tests without a word, so only pytest's own banners and a missing end count.
class Completion {
 public:
  /// Reads a line that was printed while the tests ran.
  void read_progress(std::string_view text);
  /// Reads the title of a `!!!` banner.
  void read_interruption(std::string_view title);
  void read_totals(std::string_view text);
  /// Reads the title of an error's section, or the id on its line of the summary.
  void read_error(std::string_view title);
  /// Counts a test that `-v` has given a result for, or that the session died in.
  void count_result() { ++results_; }

  /// Sets what `ending` says of tests that did not run. `has_ended` is false if the session's
  /// report is missing or cut.
  void describe(Ending& ending, bool has_ended) const;

 private:
  std::uint64_t collected_ = 0;
  std::uint64_t results_ = 0;
  std::uint64_t counted_ = 0;  // by the totals
  std::uint64_t counted_twice_ = 0;
  bool has_totals_ = false;
  bool has_reached_end_ = false;
  bool was_interrupted_ = false;
  bool has_run_nothing_ = false;
  bool lacks_module_ = false;
};

}  // namespace faultline::pytest
