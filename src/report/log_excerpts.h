// Choosing the lines of logs that a brief quotes.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "report/brief.h"

namespace faultline {

/// Returns those of the lines from `first` to `last` that the log with this index has, as its
/// programs printed them.
using LineSource =
    std::function<std::vector<LogLine>(std::size_t log, LineNumber first, LineNumber last)>;

/// Collects ranked lines around places in logs. A line that is wanted twice is quoted once, at the
/// lower rank. Empty lines are passed over.
class LogExcerpts {
 public:
  /// A line, and how quickly the lines around it lose importance.
  struct Place {
    std::size_t log = 0;
    LineNumber line = 0;
    Brief::Rank rank = 0;
    /// What each further line, before or after, adds to the rank.
    Brief::Rank step = 1;
    /// How many lines, from `line` on, state the error. They lose importance slowly.
    std::size_t message_lines = 1;
    bool is_marked = true;
  };

  /// No line is read that is more than `radius` from a place. `source` must outlive this.
  LogExcerpts(const LineSource& source, LineNumber radius) : source_(source), radius_(radius) {}

  void want(const Place& place);
  /// Whether one of `count` lines from `first` on was wanted and holds `text`.
  bool shows(std::size_t log, LineNumber first, std::size_t count, std::string_view text) const;

  /// Adds a log's wanted lines in order, none at a rank below `min_rank`. Returns how many.
  std::size_t add_to(Brief& brief, std::size_t log, Brief::Rank min_rank) const;

 private:
  struct Wanted {
    std::string text;
    Brief::Rank rank = 0;
    bool is_marked = false;
  };
  /// A log's index and a line's number.
  using Position = std::pair<std::size_t, LineNumber>;

  const LineSource& source_;
  LineNumber radius_;
  std::map<Position, Wanted> wanted_;
};

}  // namespace faultline
