#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "faultline/report.h"
#include "faultline/rules.h"

namespace faultline {

/// Goes up whenever a log may give another report. Runs that were stored under a lower one are read
/// again.
constexpr int parser_version = 3;

struct ParseOptions {
  Rules rules;
  /// What the CI system already knows. It overrides what the log suggests.
  Outcome outcome = Outcome::unknown;
  /// Also list passed and skipped tests.
  bool keep_results = false;
  /// Failures past this many are counted, and the report is partial.
  std::size_t max_failures = 200'000;
  /// Passed and skipped tests past this many are counted only in the runners' totals.
  std::size_t max_results = 1'000'000;

  /// Whether passing runs print this line too, so that it is not a cause.
  std::function<bool(std::string_view line)> is_noise;
  /// Receives the log as it may be kept: whole lines of UTF-8, secrets masked, endless lines cut.
  std::function<void(std::string_view lines)> on_text;
  /// Receives each of those lines without its envelopes.
  std::function<void(std::string_view line)> on_line;
  /// Receives the name of each step as it begins, after the line that shows that it has.
  std::function<void(std::string_view name)> on_step;

  /// An XML document is read no further than an element this deep, and the report is partial.
  std::size_t max_xml_depth = 256;
};

/// Reads one log of any format. How the bytes are divided among calls makes no difference, and
/// memory grows with the number of tests, never with the log. For one thread at a time.
class LogParser {
 public:
  explicit LogParser(ParseOptions options = {});
  ~LogParser();
  LogParser(const LogParser&) = delete;
  LogParser& operator=(const LogParser&) = delete;

  /// Throws Error if the bytes are not text.
  void feed(std::string_view bytes);

  /// Call once. Throws Error if the log is empty or not text. Failures are not yet signed, and a
  /// cause among tests is not yet chosen: faultline/triage.h does both.
  LogReport finish();

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace faultline
