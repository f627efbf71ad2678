#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "faultline/log_parser.h"
#include "model/limits.h"
#include "model/skipped_file.h"

namespace faultline {

/// Receives the logs in one file. `entry` is a log's path in an archive, and is empty if the file
/// is the log itself.
struct LogVisitor {
  /// Called before each log is parsed.
  std::function<ParseOptions(const std::string& entry)> options_for;
  /// Called after each log is parsed. `report` is empty for an entry that is skipped, perhaps
  /// after part of it was parsed.
  std::function<void(const std::string& entry, std::optional<LogReport> report)> take;
};

/// Parses each log in a plain, compressed or archived file, and in the archives inside it. Returns
/// the entries that were skipped. Throws Error if the file itself is damaged, passes a limit or
/// holds no log at all.
std::vector<SkippedFile> read_logs(int descriptor, const LogVisitor& visitor,
                                   const ReadingLimits& limits = {});

/// Finds the duplicates in GitHub's zip of a run, which holds each job whole, as `0_build.txt`, and
/// again step by step, under `build/`.
class JobLogs {
 public:
  /// Notes an entry of the zip. Call it for every entry, in any order.
  void add(std::string_view path);
  /// Whether the entry is a step of a job whose whole log has been added.
  bool is_repeated_by_one(std::string_view path) const;

 private:
  std::set<std::string, std::less<>> folders_;
};

}  // namespace faultline
