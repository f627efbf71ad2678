#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "parsers/core/sink.h"

namespace faultline {

/// The bookkeeping of a runner whose tests are programs that may hold tests of their own, as
/// CTest's and Bazel's do. A program is reported only if no test inside it is, so that nothing
/// counts twice, and the outer runner's totals replace the inner ones.
class WrappedTests {
 public:
  explicit WrappedTests(Sink& sink) : sink_(sink) {}

  /// Starts a run, unless one is going on.
  void begin_run();
  /// Output from here on is one program's.
  void begin_output();

  void pass(const std::string& name, Duration duration);
  /// `ending` is the runner's word on how the program ended, if that was by a signal or a timeout.
  void fail(Failure failure, std::optional<Clue> ending);
  bool has_failed(const std::string& name) const { return inner_failures_.contains(name); }

  void end_run(const Totals& totals);

 private:
  Sink& sink_;
  Mark output_;
  std::optional<Tally> before_;
  std::map<std::string, std::vector<std::string>> inner_failures_;  // by failed program
};

}  // namespace faultline
