#pragma once

#include <string>
#include <string_view>

#include "faultline/log_parser.h"
#include "parsers/core/channel.h"
#include "parsers/core/window_queue.h"
#include "parsers/input/line_reader.h"
#include "parsers/input/line_windows.h"
#include "parsers/input/prefix_finder.h"

namespace faultline {

/// The implementation of LogParser, which describes `feed` and `finish`:
/// bytes -> windows of lines -> secrets masked -> prefixes stripped -> channels
class LogPipeline {
 public:
  LogPipeline(ParseOptions options, Scanning scanning);

  void feed(std::string_view bytes) { reader_.feed(bytes); }
  LogReport finish();

 private:
  void note_failed_sources(LogReport& report) const;
  void read_window(ScannedWindow& window);
  void strip_found_prefixes(std::size_t index, Line& line);
  void read_line(const Line& line, Hits hits);

  ParseOptions options_;
  /// With `lines_only` the parsers still run, since the prefixes that a line loses depend on
  /// whether it is in a test run.
  const RuleBook& rules_ =
      options_.lines_only ? options_.rules.book().without_rules() : options_.rules.book();
  LineReader reader_{[this](std::string_view block) { windows_.feed(block); }};
  LineWindows windows_{[this](std::string& window) { queue_.feed(window); }};
  WindowQueue queue_;
  PrefixFinder prefix_finder_{[this](ChannelId id) { return channels_[id].is_in_test_run(); }};
  LogState log_state_{options_};
  Channels channels_{log_state_, rules_};
  std::string job_;  // as the last line with a column for it named it
  Triggers triggers_;
  Triggers triggers_without_hits_;  // those of most lines
};

}  // namespace faultline
