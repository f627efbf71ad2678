#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "parsers/input/prefix_evidence.h"

namespace faultline {

/// Keeps the lines around each line that may turn out to be the cause, in bounded memory. A log is
/// read only once, and its cause is known only at the end.
class ExcerptKeeper {
 public:
  /// Asks for the lines around `line`, which is in the present window or shortly before it.
  void want(LineNumber line) { wanted_.push_back(line); }
  /// Copies the lines that were asked for. Call it after each window has been parsed, and with an
  /// empty window after the log's end.
  void end_window(MarkedLines window);

  /// The value for LogReport::excerpt. It is empty if `line` itself was not kept.
  std::vector<LogLine> excerpt_at(LineNumber line) const;

 private:
  void keep_around(LineNumber line, MarkedLines window);

  /// The lines that were asked for, until all that surrounds them has been read.
  std::vector<LineNumber> wanted_;
  /// The last few lines before the present window, with consecutive numbers.
  std::deque<LogLine> earlier_;
  std::map<LineNumber, std::string> kept_;
};

}  // namespace faultline
