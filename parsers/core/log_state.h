#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "faultline/log_parser.h"
#include "parsers/core/excerpt_keeper.h"
#include "parsers/core/span.h"
#include "parsers/core/test_results.h"

namespace faultline {

/// What has been found so far in one log, gathered from all its channels: its tests, and every span
/// that failed or was cut short. report_builder.h turns it into a report.
class LogState {
 public:
  /// `options` must outlive the state.
  explicit LogState(const ParseOptions& options) : options_(options), tests_(options) {}

  const ParseOptions& options() const { return options_; }

  /// Gives an id to a span whose parent and format are set. A span that claims to be a further
  /// attempt becomes a first one, unless an earlier attempt at the same program has failed.
  SpanPtr open(Span span);
  /// Records how the span ended, on `line`. A span that has already failed stays failed.
  void close(const SpanPtr& span, const Ending& ending, LineNumber line);

  /// Records a pass. If `span` is a retry or a repetition, the test's failures in the earlier
  /// attempts become flaky.
  void pass_test(Span& span, std::string_view name, Duration duration);
  /// Marks the test's failures so far in `span` as flaky.
  void pass_retry(const Span& span, std::string_view name);
  TestResults& tests() { return tests_; }

  /// Lists the format in the report, once.
  void recognise(std::string_view format);
  /// Records a package build. The report gets the first that failed, or else the last.
  void describe_build(Build build, bool failed);
  /// Records that a step may have failed. Passing tests then no longer make the log's outcome
  /// `passed`; only the CI system's word that the job passed does.
  void note_doubt() { has_doubt_ = true; }

  Position position() const { return counter_.position(); }
  /// Counts a line of ordinary output.
  void advance(std::string_view line) { counter_.count(line); }
  ExcerptKeeper& excerpts() { return excerpts_; }

  // For building the report.

  /// The spans that failed or were cut short, inner ones first. A retry may since have changed
  /// the outcome of one to `passed`.
  const std::vector<SpanPtr>& unfinished_or_failed() const { return kept_; }
  /// How many more such spans there were than could be kept.
  std::uint64_t spans_past_limit() const { return spans_past_limit_; }
  bool has_passed_program() const { return has_passed_program_; }
  bool has_doubt() const { return has_doubt_; }
  Outcome last_job_outcome() const { return last_job_outcome_; }
  std::vector<std::string>& formats() { return formats_; }
  std::optional<Build>& build() { return build_; }

 private:
  /// What the attempts at one program share: the id of their parent, their format and their name.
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
  PositionCounter counter_;
  ExcerptKeeper excerpts_;
};

}  // namespace faultline
