#pragma once

#include <optional>
#include <set>
#include <string>

#include "parsers/core/sink.h"

namespace faultline {

/// The spans of a driver whose tests are programs that may hold tests of their own, as CTest's and
/// Bazel's do. A program is reported as a test only if no test inside it is, so that nothing counts
/// twice, and the driver's totals replace the inner ones.
class WrappedTests {
 public:
  explicit WrappedTests(Sink sink) : sink_(sink) {}

  /// Starts a run, unless one is going on.
  void begin_run();
  bool is_running() const { return is_running_; }
  /// Output from here on is that of the program `name`.
  void begin_program(const std::string& name, Span::Attempt attempt = Span::Attempt::first);
  bool is_in_program() const { return program_.has_value(); }

  // Each of these ends the program.

  void pass(Duration duration);
  void skip();
  /// `ending` is the driver's word on how the program ended, if that was by a signal or a timeout.
  void fail(Failure failure, std::optional<Clue> ending);
  /// The log gives its result elsewhere, or not at all. True if a test inside it has failed.
  bool leave();

  bool has_failed(const std::string& name) const { return failed_.contains(name); }

  void end_run(const Ending& ending);

 private:
  /// The best clue in the program's output is its message, and other errors are further ones.
  void fail_as_one_test(Failure failure);
  void end_program(Outcome outcome);

  Sink sink_;
  bool is_running_ = false;
  std::optional<std::string> program_;
  Mark output_;
  std::set<std::string> failed_;  // the programs of this run that have
};

}  // namespace faultline
