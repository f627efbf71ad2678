#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "faultline/report.h"
#include "faultline/rules.h"

namespace faultline {

/// Raised whenever the same log may give a different report. Runs that were stored under a lower
/// version are parsed again.
constexpr int parser_version = 4;

struct ParseOptions {
  Rules rules;
  /// The job's outcome, if the CI system already knows it. It overrides what the log suggests.
  Outcome outcome = Outcome::unknown;
  /// Whether to list passed and skipped tests too, in LogReport::results.
  bool keep_results = false;
  /// Failures past this many are only counted, and the report is partial.
  std::size_t max_failures = 200'000;
  /// Passed and skipped tests past this many are counted only in the runners' totals.
  std::size_t max_results = 1'000'000;

  /// Tells whether passing runs print a line too, which makes it an unlikely cause. This callback
  /// and the three below may be empty.
  std::function<bool(std::string_view line)> is_noise;
  /// Receives the log in the form that is safe to store: whole lines of UTF-8, with secrets masked
  /// and overlong lines cut.
  std::function<void(std::string_view lines)> on_text;
  /// Receives each line as its program printed it, without colour, timestamps or other prefixes.
  std::function<void(std::string_view line)> on_line;
  /// Receives the name of each step as it begins, after the line that shows that it has.
  std::function<void(std::string_view name)> on_step;

  /// An XML document is read no further than an element this deep, and the report is partial.
  std::size_t max_xml_depth = 256;

  /// For fitting the weights that rank causes; it may be empty. It is called for each line of a
  /// failed log that is ranked, with the values of that line's features and with the failure that
  /// would be reported if the line scored highest.
  std::function<void(std::span<const double> features, const Failure& reported)> on_ranked_line;
  /// For a caller that wants only `on_line`: no rule is tried, which is quicker, and nothing in the
  /// report but `lines` is of use.
  bool lines_only = false;
};

/// Reads one log of any format. How the bytes are divided among calls makes no difference, and
/// memory grows with the number of tests, never with the log. For one thread at a time.
class LogParser {
 public:
  explicit LogParser(ParseOptions options = {});
  ~LogParser();
  LogParser(const LogParser&) = delete;
  LogParser& operator=(const LogParser&) = delete;

  /// Throws Error if the bytes are not text. Once it or a callback has thrown, the parser can only
  /// be destroyed.
  void feed(std::string_view bytes);

  /// Ends the log and returns its report; call it once. Throws Error if the log is empty or not
  /// text. Failures have no signatures yet, and no failed test has been chosen as the cause:
  /// `triage` in faultline/triage.h does both.
  LogReport finish();

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace faultline
