// Where the tools read from: files below some folders, and a database or a server.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/api/endpoint.h"
#include "cli/inputs/parse_logs.h"
#include "report/triage_brief.h"

namespace faultline::cli::mcp {

/// The most matching lines that one search of a log counts.
constexpr std::size_t max_matches = 10'000;

/// The logs that a call names. Tools cannot tell files from a stored run.
struct OpenLogs : TriagedLogs {
  /// The numbers of the first `max_matches` lines of a log that hold a text, in any letter case.
  std::function<std::vector<LineNumber>(std::size_t log, const std::string& text)> find_lines;
};

/// Opens files for the tools. A model chooses the paths and a log may have misled it, so nothing
/// outside the roots is read.
class LogFiles {
 public:
  /// `roots` must not be empty; a relative path starts at the first. Throws Error if one is not a
  /// folder.
  LogFiles(const std::vector<std::string>& roots, ReadingLimits limits, Rules rules);

  /// Triages a log, an archive or a folder. `baseline` and `outcome` are as for `triage`, and may
  /// be empty.
  OpenLogs open(const std::string& path, const std::string& baseline,
                const std::string& outcome) const;

 private:
  /// The path with its links resolved. Throws Error if it may not be read.
  std::string resolve(const std::string& path) const;
  bool is_below_a_root(const std::filesystem::path& resolved) const;

  std::vector<std::filesystem::path> roots_;
  ReadingLimits limits_;
  Rules rules_;
};

/// Reads from the API for the length of one call. A database is opened only for reading.
class Records {
 public:
  /// `options` must outlive it.
  explicit Records(const ApiOptions& options);

  /// The body of the answer to GET for a path such as "/runs". Throws Error unless it succeeds.
  std::string get(std::string_view path, Parameters parameters = {}) const;

  /// A stored run with its first `max_failures` failures and its cause. The result must not outlive
  /// this object.
  OpenLogs open_run(std::uint64_t run, std::size_t max_failures) const;

 private:
  const ApiOptions& options_;
  Progress progress_;
  std::unique_ptr<Endpoint> endpoint_;
};

}  // namespace faultline::cli::mcp
