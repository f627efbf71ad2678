#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parsers/core/sink.h"
#include "parsers/errors/child_output.h"
#include "parsers/errors/python_error.h"
#include "parsers/formats/pytest_completion.h"
#include "parsers/formats/pytest_evidence.h"

namespace faultline::pytest {

/// One run of pytest, from its header, or from wherever the log joins it, to its totals.
class Session {
 public:
  enum class Role : std::uint8_t {
    /// The session is not inside another, so its results count.
    outermost,
    /// The session started while a test of another was running. Its results count only if that
    /// other session has died.
    nested,
  };

  /// `header_width` is 0 when the log shows no header.
  Session(Sink sink, Role role, std::size_t header_width);

  void read(const Line& line);
  /// Sends what it has found to the sink.
  void report();

  bool is_finished() const { return evidence_.totals.has_value(); }
  /// Whether the output is surely pytest's, and not just a line that looks like it.
  bool is_certain() const { return width_ != 0 || phase_ != Phase::running; }
  bool is_in_captured_output() const { return is_captured_; }
  /// Whether none of the session's tests can be printing now, so that another header is a new run.
  bool cannot_nest() const { return has_crashed_ || (phase_ != Phase::running && !is_captured_); }
  /// Whether `text` is a banner that can only come from a run inside a test's captured output.
  bool repeats_banner(std::string_view text) const;

 private:
  enum class Phase : std::uint8_t { running, sections, summary, durations, other };

  bool is_own(const Banner& banner) const;
  bool read_banner(const Line& line);
  bool read_totals(std::string_view text, const Line& line);
  void read_progress(const Line& line);
  void read_section(const Line& line);
  void read_duration(std::string_view text);
  void record(std::string_view id, Status status, Duration duration, LineNumber line);
  void keep_printed_error();
  void open_section(std::string_view title);
  void close_section();
  void blame_running_test();
  void begin_span();
  void report_result(const TestResult& result);
  /// Whether the log shows the session's report to its end.
  bool has_ended() const;

  Sink sink_;
  Role role_;
  Mark start_;
  std::size_t width_;
  bool has_header_;
  Phase phase_ = Phase::running;
  Status sections_status_ = Status::failed;
  bool is_captured_ = false;
  bool has_crashed_ = false;
  bool has_summary_banner_ = false;

  bool has_span_ = false;
  std::string interpreter_;

  Completion completion_;
  Evidence evidence_;
  /// The passes of a nested session, which are held back until it is known to count.
  std::vector<TestResult> withheld_;
  std::vector<std::pair<std::string, Duration>> durations_;
  std::string running_;
  std::string running_output_;
  Mark running_since_;

  std::optional<Section> section_;
  PythonError error_;
  Mark captured_since_;
  bool is_in_stderr_ = false;
  ChildOutput stderr_;
  /// Line numbers cannot show which lines are adjacent, since other channels' lines come between.
  std::uint64_t lines_read_ = 0;
  /// The value of `lines_read_` at an interruption in captured output, or 0.
  std::uint64_t captured_interruption_ = 0;
  /// An error of pytest itself, not of a test.
  std::optional<Clue> own_trouble_;
};

}  // namespace faultline::pytest
