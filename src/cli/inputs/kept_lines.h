#pragma once

#include <functional>
#include <vector>

#include "base/file.h"
#include "faultline/report.h"
#include "store/runs/log_text.h"

namespace faultline::cli {

/// The lines of parsed logs, compressed in a temporary file. Which lines matter is known only after
/// a log's end, and a pipe cannot be read twice.
class KeptLines {
 public:
  /// `logs` say where each log's frames are in `file`.
  KeptLines(File file, std::vector<Spool::Log> logs)
      : file_(std::move(file)), logs_(std::move(logs)) {}

  /// Calls `visit` with each line of a log from `first` on, until it returns false.
  void scan(std::size_t log, LineNumber first,
            const std::function<bool(LineNumber, std::string_view)>& visit) const;
  /// Those of the lines from `first` to `last` that the log has.
  std::vector<LogLine> read(std::size_t log, LineNumber first, LineNumber last) const;

 private:
  File file_;
  std::vector<Spool::Log> logs_;
};

}  // namespace faultline::cli
