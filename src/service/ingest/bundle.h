#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/rules.h"
#include "model/limits.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Logs that are parsed, signed, clustered among themselves and compressed: all of an upload's work
/// that needs no database.
struct Bundle {
  std::vector<NewRun> runs;
  /// Their frames point into it.
  File text;

  /// For another process with the same seal.
  void write(const Rules& rules, const std::function<void(std::string_view)>& put) const;
  /// Throws Error unless the file is a whole bundle with the seal of these rules.
  static Bundle read(File file, const Rules& rules);
};

class Bundler {
 public:
  /// Gives a test for what the passing runs of a run's job print.
  using NoiseOf = std::function<std::function<bool(std::string_view line)>(const RunFields&)>;

  /// `folder` is for a temporary file.
  Bundler(Rules rules, const ReadingLimits& limits, const std::filesystem::path& folder,
          NoiseOf noise_of = {})
      : rules_(std::move(rules)), limits_(limits), noise_of_(std::move(noise_of)), spool_(folder) {}

  /// Adds every log in the file, or none: it throws Error as read_logs does. `source` is NewRun's.
  void add(int descriptor, const RunFields& fields, const std::string& source = "");

  Bundle finish() && { return {std::move(runs_), std::move(spool_).take_file()}; }

 private:
  Rules rules_;
  ReadingLimits limits_;
  NoiseOf noise_of_;
  Spool spool_;
  std::vector<NewRun> runs_;
};

}  // namespace faultline
