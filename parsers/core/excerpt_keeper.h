#pragma once

#include <array>
#include <string>
#include <string_view>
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
  /// A line whose text is in `text_`.
  struct KeptLine {
    LineNumber number;
    std::size_t offset;
    std::size_t size;
  };
  /// One of the last lines before the present window.
  struct EarlierLine {
    LogLine line;
    bool is_kept = false;
  };

  void keep_around(LineNumber line, MarkedLines window);
  void keep(LineNumber number, std::string_view text);
  void drop_oldest();

  /// The lines that were asked for, until all that surrounds them has been read.
  std::vector<LineNumber> wanted_;
  /// A ring, by line number.
  std::array<EarlierLine, 32> earlier_;
  /// By index in the present window, whether the line has been kept.
  std::vector<bool> is_kept_;
  /// In the order in which they were kept. A log has thousands, so they share one string.
  std::vector<KeptLine> kept_;
  std::string text_;
};

}  // namespace faultline
