// Finds line prefixes that are on no list, from the way they repeat: `web-1  | `, `api:test: `,
// `[   48s] `, an indent. The evidence for a prefix may come after its first lines, so a window of
// lines is searched before any of them is parsed. A window without a prefix costs one look at each
// landmark in it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "parsers/input/prefix_layer.h"

namespace faultline {

/// Removes the unknown prefixes of one log, and gives each source that they name a channel.
class PrefixFinder {
 public:
  /// Says whether a channel is in the middle of a test run. A prefix that begins there is a test's
  /// own output, perhaps quoting another run, and is left in place.
  using IsInTestRun = std::function<bool(ChannelId)>;

  explicit PrefixFinder(IsInTestRun is_in_test_run) : is_in_test_run_(std::move(is_in_test_run)) {}

  /// Searches the next window of lines. Returns whether any of them has a prefix.
  bool search(MarkedLines lines);
  /// Removes the prefixes of `line`, which is at `index` in the window. The lines before it must
  /// have been parsed. Returns the name of its source, which is empty if it keeps its channel.
  std::string strip(std::size_t index, Line& line);

  /// The name of the source that printed a failure, even if that source was alone. Empty if the
  /// failure's line had no prefix that names one.
  std::string source_of(const Failure& failure) const;

 private:
  static constexpr std::size_t max_stacked = 4;
  static constexpr std::size_t max_sources = 10'000;

  void note_lone_source(LineNumber line, const std::string& source);
  ChannelId channel_of(const std::string& source);

  IsInTestRun is_in_test_run_;
  /// Each layer reads what the one before it leaves.
  std::array<PrefixLayer, max_stacked> layers_;
  /// How many layers found a prefix in the window.
  std::size_t depth_ = 0;
  /// Whether the last line kept its prefix. So do the prefixed lines that follow it directly, even
  /// if a runner takes one of them for its own end.
  bool is_in_quote_ = false;
  /// The number of each source's channel.
  std::map<std::string, std::uint32_t, std::less<>> sources_;
  /// The stretches of a source that was alone, by their last line.
  struct Stretch {
    LineNumber first = 0;
    std::string source;
  };
  std::map<LineNumber, Stretch> lone_stretches_;
};

}  // namespace faultline
