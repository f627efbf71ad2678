#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/rules.h"
#include "model/limits.h"
#include "model/skipped_file.h"
#include "store/runs/run_writer.h"

namespace faultline {

/// Runs that are ready to be stored. Their logs are parsed and compressed, and their failures are
/// clustered among themselves. That is all of an upload's work that needs no database, so a worker
/// on another machine can make a bundle and send it to the server.
struct Bundle {
  std::vector<NewRun> runs;
  /// The compressed text of the logs. The frames of `runs` are ranges of this file.
  File text;

  /// Serialises the bundle, and passes the bytes to `put` in pieces. Only a process with the same
  /// seal can read them.
  void write(const Rules& rules, const std::function<void(std::string_view)>& put) const;
  /// Throws Error unless the file is a whole bundle with the seal of these rules.
  static Bundle read(File file, const Rules& rules);
};

/// Builds a Bundle from files of logs.
class Bundler {
 public:
  /// Given a run's fields, returns a predicate for the known noise of the run's job.
  using NoiseOf = std::function<std::function<bool(std::string_view line)>(const RunFields&)>;

  /// The bundle's temporary file is made in `folder`. If `noise_of` is empty, no line is known
  /// noise.
  Bundler(Rules rules, const ReadingLimits& limits, const std::filesystem::path& folder,
          NoiseOf noise_of = {})
      : rules_(std::move(rules)), limits_(limits), noise_of_(std::move(noise_of)), spool_(folder) {}

  /// Adds every log in the file, and returns what was skipped in an archive. If it throws Error, as
  /// `read_logs` may, it adds none. `source` becomes NewRun::source.
  std::vector<SkippedFile> add(int descriptor, const RunFields& fields,
                               const std::string& source = "");

  Bundle finish() && { return {std::move(runs_), std::move(spool_).take_file()}; }

 private:
  Rules rules_;
  ReadingLimits limits_;
  NoiseOf noise_of_;
  Spool spool_;
  std::vector<NewRun> runs_;
};

}  // namespace faultline
