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
  void begin_run(Span::Attempt attempt = Span::Attempt::first);
  bool is_running() const { return is_running_; }
  /// Takes the output from here on to be that of the program `name`.
  void begin_program(const std::string& name, Span::Attempt attempt = Span::Attempt::first);
  bool is_in_program() const { return program_.has_value(); }

  // `pass`, `skip`, `fail` and `leave` each end the present program.

  void pass(Duration duration);
  void skip();
  /// `ending` is the driver's notice that a signal or a timeout ended the program, if it gave one.
  void fail(Failure failure, std::optional<Clue> ending);
  /// Ends a program whose result the log gives elsewhere, or not at all. Returns true if a test
  /// inside it has failed.
  bool leave();

  bool has_failed(const std::string& name) const { return failed_.contains(name); }

  void end_run(const Ending& ending);

 private:
  /// Reports the program as one failed test, with the best clue in its output as the message and
  /// the other errors as further ones.
  void fail_as_one_test(Failure failure);
  void end_program(Outcome outcome);

  Sink sink_;
  bool is_running_ = false;
  std::optional<std::string> program_;
  Mark output_;
  /// The programs that have failed in this run.
  std::set<std::string> failed_;
};

}  // namespace faultline
