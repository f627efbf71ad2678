#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "faultline/log_parser.h"
#include "model/limits.h"

namespace faultline {

/// Receives the logs in one file. `entry` is empty unless the file is an archive.
struct LogVisitor {
  std::function<ParseOptions(const std::string& entry)> options_for;
  /// The report is absent for an entry that is empty or not text.
  std::function<void(const std::string& entry, std::optional<LogReport> report)> take;
};

/// Parses each log in a plain, compressed or archived file. Throws Error if it is damaged, passes
/// a limit or holds no log at all.
void read_logs(int descriptor, const LogVisitor& visitor, const ReadingLimits& limits = {});

/// GitHub's zip of a run holds each job whole, as `0_build.txt`, and again by step, under `build/`.
class JobLogs {
 public:
  /// Call for every entry, in any order.
  void add(std::string_view path);
  bool is_repeated_by_one(std::string_view path) const;

 private:
  std::set<std::string, std::less<>> folders_;
};

}  // namespace faultline
