#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "faultline/log_parser.h"
#include "parsers/core/span.h"
#include "parsers/core/test_results.h"

namespace faultline {

/// What has happened in one log, gathered from all its channels: its tests, and every span that did
/// not end well. report_builder.h turns it into a report.
class LogState {
 public:
  explicit LogState(const ParseOptions& options) : options_(options), tests_(options) {}

  const ParseOptions& options() const { return options_; }

  /// `span` has its parent and format. It stays another attempt only if there is one that failed.
  SpanPtr open(Span span);
  /// A span that has already failed stays failed.
  void close(const SpanPtr& span, const Ending& ending, LineNumber line);

  /// If the span is another attempt, the test's failures in the earlier ones become flaky.
  void pass_test(Span& span, std::string_view name, Duration duration);
  /// The test's failures so far in the span become flaky.
  void pass_retry(const Span& span, std::string_view name);
  TestResults& tests() { return tests_; }

  void recognise(std::string_view format);
  /// The first build that failed is kept, or else the last.
  void describe_build(Build build, bool failed);
  /// A step may have failed, so the log cannot be said to have passed unless its job says so.
  void note_doubt() { has_doubt_ = true; }

  /// See Clue::position.
  std::uint64_t position() const { return position_; }
  void advance() { ++position_; }

  // For the conclusion.

  /// The spans that failed or were cut short, inner ones first.
  const std::vector<SpanPtr>& unfinished_or_failed() const { return kept_; }
  /// How many more of them there were than can be kept.
  std::uint64_t spans_past_limit() const { return spans_past_limit_; }
  bool has_passed_program() const { return has_passed_program_; }
  bool has_doubt() const { return has_doubt_; }
  Outcome last_job_outcome() const { return last_job_outcome_; }
  std::vector<std::string>& formats() { return formats_; }
  std::optional<Build>& build() { return build_; }

 private:
  /// A program's parent, format and name.
  using ProgramKey = std::tuple<std::uint64_t, std::string_view, std::string>;

  static ProgramKey key_of(const Span& span) { return {span.parent->id, span.format, span.name}; }
  void mark_flaky(std::size_t failure, std::uint64_t series, Span::Attempt attempt);
  void settle_earlier_attempts(const Span& retry);
  void keep(const SpanPtr& span);

  const ParseOptions& options_;
  TestResults tests_;
  std::vector<SpanPtr> kept_;
  std::map<ProgramKey, std::vector<SpanPtr>> failed_attempts_;
  std::vector<std::string> formats_;
  std::optional<Build> build_;
  bool has_failed_build_ = false;
  bool has_passed_program_ = false;
  bool has_doubt_ = false;
  Outcome last_job_outcome_ = Outcome::unknown;
  std::uint64_t spans_past_limit_ = 0;
  std::uint64_t last_id_ = 0;
  std::uint64_t position_ = 0;
};

}  // namespace faultline
