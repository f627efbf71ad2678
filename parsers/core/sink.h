#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/core/clue.h"
#include "parsers/core/findings.h"
#include "parsers/input/line.h"

namespace faultline {

/// A point in a lane's output.
struct Mark {
  std::uint64_t tick = 0;
};

/// Where the parsers of one lane put what they find.
class Sink {
 public:
  Sink() = default;
  virtual ~Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  /// What holds for the whole log: totals, outcome, formats, passed and skipped tests.
  virtual Findings& log() = 0;

  // Tests.

  virtual void fail_test(Failure failure) = 0;
  /// The tests that failed in this lane since the last call.
  virtual std::vector<std::string> take_failed_tests() = 0;

  // Clues.

  /// The next `details` lines are added to its message, and after those any that are indented.
  virtual void add(Clue clue, int details) = 0;
  /// The point just after the present line.
  virtual Mark mark() const = 0;
  /// Output since `mark` was a test's: removes its clues and returns the best, if any.
  virtual std::optional<Clue> claim(Mark mark) = 0;
  /// The same for output that ended well: returns only a clue that overrules a pass.
  virtual std::optional<Clue> claim_passed(Mark mark) = 0;
  /// The last meaningful line since `mark`.
  virtual std::optional<Clue> last_output(Mark mark) const = 0;
  /// The script went on from every clue since `mark`.
  virtual void survive(Mark mark) = 0;

  // For carriers.

  /// The program inside has ended: its parsers finish.
  virtual void end_output() = 0;
  /// Shows the runners lines that `line` holds in escaped form.
  virtual void read_quoted(std::string_view lines, const Line& line) = 0;
  /// Finishes another lane and takes over its clues and failed tests.
  virtual void merge(LaneId lane) = 0;
  /// Ends the present step, which passed unless it was failed, and starts another.
  virtual void begin_step(Step step) = 0;
  /// The present step failed, and the present line says so.
  virtual void fail_step() = 0;

  /// Adds a clue whose message is complete.
  void add(Clue clue) { add(std::move(clue), -1); }
  /// Records that a test ended well, unless its output since `mark` overrules that.
  void pass_test(std::string_view name, Duration duration, Mark mark);
  /// Records a failure that the test's output since `mark` may explain.
  void fail_test(Failure failure, Mark mark);
  /// The job's present step failed, and `clue` is the CI system's word on why.
  void fail_job(Clue clue);
};

}  // namespace faultline
